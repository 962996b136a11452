package mix

import (
	"math/bits"

	"github.com/ccompress/ccompress/coder"
)

// A counter estimates one decision in one context. From the top: the chance of
// true (16 bits), a check of the context (8), the support of its prior
// (2; 0 for no prior), and how often it has been updated (6).
type counter uint32

const (
	maxCount = 63

	confidences = 16
	unseen      = 0
)

// A prior is a counter's first value. From the top: the logit of
// true (7 bits), a check of the context (7), and its support (2; 0 for none).
type prior uint16

// priorStep is the precision of a prior, in 256ths of a logit.
const priorStep = 64

// counter finds the counter of a context's node. It evicts any other context.
func (m *Coder) counter(hash uint64, node uint32) *counter {
	index, check := indexOf(hash)^node, checkOf(hash)
	k := &m.counters[index&uint32(len(m.counters)-1)]
	if k.check() != check {
		*k = m.fresh(index, check)
	}
	return k
}

func indexOf(hash uint64) uint32 { return uint32(hash >> 40) }

// checkOf is never 0, which marks a free counter.
func checkOf(hash uint64) uint8 { return max(uint8(hash>>32), 1) }

func (m *Coder) fresh(index uint32, check uint8) counter {
	k := counter(check) << 8
	if m.priors != "" {
		i := 2 * (index & uint32(len(m.priors)/2-1))
		p := prior(m.priors[i]) | prior(m.priors[i+1])<<8
		if support := counter(p & 3); support != 0 && uint8(p>>2)&127 == check&127 {
			return counter(coder.Squash(int(int16(p)>>9)*priorStep))<<16 | k | support<<6
		}
	}
	return counter(coder.Half)<<16 | k
}

func (k counter) check() uint8 { return uint8(k >> 8) }

// headStart returns how many observations the counter's prior weighs as.
func (k counter) headStart() uint32 { return [4]uint32{0, 1, 3, 10}[k.support()] }

// settled reports whether a decision has gone one way for hundreds of times.
func (k counter) settled() bool {
	const margin = 64
	return k.count() == maxCount && (k.prob() < margin || k.prob() >= 1<<16-margin)
}

func (k counter) prob() coder.Prob { return coder.Prob(k >> 16) }
func (k counter) count() uint32    { return uint32(k) & maxCount }
func (k counter) support() uint32  { return uint32(k) >> 6 & 3 }

// confidence sorts counters into classes that the mixer weighs separately.
func (k counter) confidence() uint8 { return classes[uint8(k)] }

// update moves the estimate towards bit, by less as the count grows. A prior
// weighs as much as a few observations, so the file soon outweighs it.
func (k *counter) update(bit bool) {
	state := uint32(*k) & 0xffff
	p := uint32(*k) >> 16
	rate := uint32(rates[uint8(state)])
	if bit {
		p += ((0xffff-p)*rate + 0xffff) >> 16
	} else {
		p -= ((p-1)*rate + 0xffff) >> 16
	}
	*k = counter(p<<16 | state + min(maxCount-k.count(), 1))
}

// By a counter's support and count, rates holds the step of an update, of
// 65536, and classes the confidence.
var rates, classes = func() (rates [256]uint16, classes [256]uint8) {
	for state := range classes {
		k := counter(state)
		rates[state] = uint16(2 << 16 / (2*(k.count()+k.headStart()) + 3))
		class := uint8(bits.Len32(k.count()))
		switch {
		case k.support() == 0 && k.count() == maxCount:
			class = 7
		case k.support() != 0 && k.count() == 0:
			class = 7 + uint8(k.support())
		case k.support() != 0:
			class = 10 + min(class, 5)
		}
		classes[state] = class
	}
	return rates, classes
}()

// logits holds coder.Stretch by the top 12 bits of a probability.
var logits = func() (logits [1 << 12]int16) {
	for i := range logits {
		logits[i] = int16(coder.Stretch(coder.Prob(i<<4 + 8)))
	}
	return logits
}()
