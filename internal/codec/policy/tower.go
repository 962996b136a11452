package policy

import "github.com/ccompress/ccompress/internal/codec/nn"

// A Tower is a small network's work on one move: two layers, of which the
// second has a set of weights for each class of move.
type Tower struct {
	Move  int // among the legal ones
	Class int
	Rows  []uint16
	// Activations holds both layers. The first ends in a constant, which gives
	// the second its bias. The second is padded with zeros to whole lanes.
	Activations [2 * TowerWidth]uint8
	sums        [TowerWidth]int16
}

// Consecutive lists the first rows of a table, for a dense layer.
var Consecutive = func() (rows [TowerWidth]uint16) {
	for i := range rows {
		rows[i] = uint16(i)
	}
	return rows
}()

// runTowers adds each tower's rows to its sums, and its result to its move's
// logit. It goes layer by layer, so that the processor can overlap the towers.
func runTowers(logits []int32, towers []Tower, w *Weights, input ID) {
	for i := range towers {
		t := &towers[i]
		nn.AddRows(t.sums[:], w[input], t.Rows)
		nn.Clip(t.Activations[:TowerWidth], t.sums[:])
		t.Activations[TowerWidth-1] = nn.MaxActivation
	}
	for i := range towers {
		t := &towers[i]
		nn.DotRows(t.sums[:], t.Activations[:TowerWidth], w[input+1][t.Class*TopWidth*TowerWidth:], Consecutive[:TopWidth], HiddenShift)
		clear(t.sums[TopWidth:])
	}
	for i := range towers {
		t := &towers[i]
		nn.Clip(t.Activations[TowerWidth:], t.sums[:])
	}
	for i := range towers {
		t := &towers[i]
		nn.DotRows(t.sums[:], t.Activations[:], w[input+2], Consecutive[t.Class:t.Class+1], OutputShift)
		logits[t.Move] += int32(t.sums[0])
	}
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
