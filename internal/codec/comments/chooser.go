package comments

import "github.com/ccompress/ccompress/coder"

// A chooser codes one of several options. Each has a logit from elsewhere and
// a few traits, whose weights it learns: a softmax regression.
type chooser struct {
	weights []int32 // logits, with 8 more fractional bits
	options []option
	chances []uint32
}

type option struct {
	logit  int32
	traits [traits]uint16 // indexes of weights
}

const (
	traits         = 12
	chooserWeights = 4096
)

// offer returns n blank options, to be filled in before code. Traits that are
// left blank share weight 0, and so cancel out.
func (h *chooser) offer(n int) []option {
	h.options = append(h.options[:0], make([]option, n)...)
	return h.options
}

// code codes the index of one of the options. Weight number trust corrects the
// scale of their own logits.
func (h *chooser) code(c *coder.Coder, chosen int, trust int) int {
	h.chances = h.chances[:0]
	scale, top := 256+h.weights[trust]>>8, int32(-1<<31)
	for i := range h.options {
		o := &h.options[i]
		sum := o.logit * scale
		for _, t := range o.traits {
			sum += h.weights[t]
		}
		h.chances, top = append(h.chances, uint32(sum>>8)), max(top, sum>>8)
	}
	total := uint32(0)
	for i, logit := range h.chances {
		h.chances[i] = coder.Decay(int(top-int32(logit)))>>9 + 16
		total += h.chances[i]
	}
	chosen = c.Weighted(chosen, h.chances, total)
	h.learn(chosen, total, trust)
	return chosen
}

func (h *chooser) learn(chosen int, total uint32, trust int) {
	const rate, limit = 6, 24 << 16
	nudge := func(w *int32, step int64) { *w = max(-limit, min(*w+int32(step), limit)) }
	unit, slope := int64(1<<46/uint64(total)), int64(0)
	for i := range h.options {
		miss := int64(btoi(i == chosen))<<16 - int64(h.chances[i])*unit>>30
		o := &h.options[i]
		slope += miss * int64(o.logit)
		if step := (miss*rate + 256) >> 9; step != 0 {
			for _, t := range o.traits {
				nudge(&h.weights[t], step)
			}
		}
	}
	h.weights[trust] = max(-1<<16, min(h.weights[trust]+int32(slope>>18), 1<<16))
}

// A traitList gives each trait of an option its own range of weights.
type traitList struct {
	traits *[traits]uint16
	n      int
	size   int
}

// add appends a trait that ranges from 0 to size-1.
func (l *traitList) add(value, size int) {
	l.traits[l.n] = uint16(l.size + value)
	l.n++
	l.size += size
}
