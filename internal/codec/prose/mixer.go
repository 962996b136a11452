package prose

import (
	"encoding/binary"

	"github.com/ccompress/ccompress/coder"
)

// A mixer weighs the slots, the prior and the match into one chance, and
// learns from each outcome. Weights have 16 fractional bits.
type mixer struct {
	// A slot's weight is the sum of one chosen by its state, and one chosen
	// by how many of the contexts have been seen before.
	byState [allContexts][256]struct{ weight, bias int32 }
	bySeen  [allContexts + 1][allContexts + 1]int32 // the last column is the prior's
	byKnown [allContexts]int32                      // the prior's, by how many contexts it knows
	match   [lengthClasses][3]int32                 // biases, by the expected outcome or 2
	node    [symbols - 1]int32                      // biases
}

const (
	biasInput  = 256
	negligible = 48 // an error, of 65536, that is not worth learning from
)

// weights visits the weights that serve n contexts, in the order they are stored.
func (x *mixer) weights(n int, visit func(*int32)) {
	for i := range n {
		for s := range x.byState[i] {
			visit(&x.byState[i][s].weight)
			visit(&x.byState[i][s].bias)
		}
	}
	rows := [][]int32{x.byKnown[:]}
	for i := range x.bySeen {
		rows = append(rows, x.bySeen[i][:])
	}
	for i := range x.match {
		rows = append(rows, x.match[i][:])
	}
	for _, row := range rows {
		for i := range row {
			visit(&row[i])
		}
	}
}

const storedShift = 4

func storedBytes(n int) int {
	return 2 * (n*256*2 + allContexts + (allContexts+1)*(allContexts+1) + lengthClasses*3)
}

func newMixer(n int, stored string) *mixer {
	x := new(mixer)
	if stored == "" {
		for seen := range x.bySeen {
			for i := range x.bySeen[seen] {
				x.bySeen[seen][i] = 1 << 16 / int32(seen+1)
			}
		}
		return x
	}
	x.weights(n, func(w *int32) {
		*w, stored = (int32(stored[0])|int32(int8(stored[1]))<<8)<<storedShift, stored[2:]
	})
	return x
}

func (x *mixer) appendTo(dst []byte, n int) []byte {
	x.weights(n, func(w *int32) {
		dst = binary.LittleEndian.AppendUint16(dst, uint16(max(-1<<15, min(1<<15-1, *w>>storedShift))))
	})
	return dst
}

// decide codes one decision of a symbol. node is its place in the tree, and
// local that within the contexts' lines; expected is the match's outcome, or 2.
func (m *Coder) decide(c *coder.Coder, node int16, local, expected, bit uint32) uint32 {
	var (
		x, t   = m.mixer, m.tables
		slots  = m.slots
		mask   = uint32(len(slots) - 1)
		states [allContexts]state
		inputs [allContexts]int32
		seen   int
	)
	hashes := m.hashes[:m.contexts]
	for i, hash := range hashes {
		index, check := place(hash, local)
		s := slots[index&mask]
		keep := slot(int32(s.check()^check)-1) >> 16 // 0xffff if the checks agree
		states[i] = state(s & keep)
		inputs[i] = int32(t.stretch[s>>20]) & int32(int16(keep))
		seen += int(keep & 1)
	}
	var priorLogit, known int32
	if m.prior != "" {
		priorLogit, known = m.prior.logit(&m.hashes, local)
	}

	bySeen, match := &x.bySeen[seen], &x.match[m.lengthClass][expected]
	dot := int64(priorLogit) * int64(bySeen[allContexts]+x.byKnown[known])
	bias := *match + x.node[node]
	for i := range hashes {
		w := &x.byState[i][states[i]]
		dot += int64(inputs[i]) * int64(w.weight+bySeen[i])
		bias += w.bias
	}
	p := coder.Squash(int(int32((dot + int64(bias)*biasInput) >> 16)))
	if c.Bit(bit == 1, p) {
		bit = 1
	} else {
		bit = 0
	}

	if miss := int32(bit<<16) - int32(p); miss > negligible || miss < -negligible {
		miss = miss * m.rate >> 8
		step := func(input int32) int32 { return (input*miss + 1<<15) >> 16 }
		bySeen[allContexts] += step(priorLogit)
		x.byKnown[known] += step(priorLogit)
		*match += step(4 * biasInput)
		x.node[node] += step(biasInput)
		for i := range hashes {
			w, d := &x.byState[i][states[i]], step(inputs[i])
			bySeen[i] += d
			w.weight += d
			w.bias += step(biasInput)
		}
	}
	for i, hash := range hashes {
		index, check := place(hash, local)
		s := slots[index&mask]
		if states[i] == 0 {
			s = newSlot(p, check)
		}
		slots[index&mask] = s.updated(t, bit)
	}
	return bit
}
