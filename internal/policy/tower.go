package policy

import "github.com/ccompress/ccompress/internal/nn"

// A Tower is a small network's work on one move: two layers, of which the
// second has a set of weights for each class of move.
type Tower struct {
	Move  int // among the legal ones
	Class int
	Rows  []uint16
	// Activations holds both layers. The first ends in a constant, which gives
	// the second its bias. The second is padded with zeros to whole lanes.
	Activations [2 * TowerWidth]uint8
}

// Consecutive lists the first rows of a table, for a dense layer.
var Consecutive = func() (rows [TowerWidth]uint16) {
	for i := range rows {
		rows[i] = uint16(i)
	}
	return rows
}()

// run adds the tower's rows to sums, and returns its logit.
func (t *Tower) run(w *Weights, input ID, sums []int16) int32 {
	first, second := t.Activations[:TowerWidth], t.Activations[TowerWidth:]
	nn.AddRows(sums, w[input], t.Rows)
	nn.Clip(first, sums)
	first[TowerWidth-1] = nn.MaxActivation
	nn.DotRows(sums, first, w[input+1][t.Class*TopWidth*TowerWidth:], Consecutive[:TopWidth], HiddenShift)
	clear(sums[TopWidth:])
	nn.Clip(second, sums)
	nn.DotRows(sums, t.Activations[:], w[input+2], Consecutive[t.Class:t.Class+1], OutputShift)
	return int32(sums[0])
}

// A podium picks out the best moves.
type podium struct {
	keys    []int32
	leaders []uint16
}

// pick returns the indexes of the best logits in falling order, the earlier
// first among equals.
func (p *podium) pick(logits []int32, b Breadth) []uint16 {
	best := logits[0]
	for _, logit := range logits {
		best = max(best, logit)
	}
	// Keys that hold the index can be sorted without a branch to mispredict.
	const indexBits = 10
	p.keys = resize(p.keys, len(logits))
	keys, count := p.keys, 0
	for i, logit := range logits {
		keys[count] = (best-logit)<<indexBits | int32(i)
		count += int(uint32(best-logit-b.gap-1) >> 31)
	}
	keys, p.leaders = keys[:count], resize(p.leaders, min(b.moves, count))
	for i := range p.leaders {
		least, rest := keys[i], keys[i+1:]
		for j, key := range rest {
			least, rest[j] = min(least, key), max(least, key)
		}
		p.leaders[i] = uint16(least & (1<<indexBits - 1))
	}
	return p.leaders
}
