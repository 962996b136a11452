package mix

import (
	"math/bits"

	"github.com/ccompress/ccompress/coder"
)

// A counter estimates one decision in one context. From the top: the chance of
// true (16 bits), a check of the context (8), how many files its prior rests
// on (2; 0 for no prior), and how often it has been updated (6).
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
func (m *Model) counter(hash uint64, node uint32) *counter {
	k := &m.counters[(uint32(hash>>40)^node)&uint32(len(m.counters)-1)]
	if uint8(*k>>8) != checkOf(hash) {
		*k = m.fresh(hash, node)
	}
	return k
}

// checkOf is never 0, which marks a free counter.
func checkOf(hash uint64) uint8 { return max(uint8(hash>>32), 1) }

func (m *Model) fresh(hash uint64, node uint32) counter {
	check := counter(checkOf(hash))
	if m.priors != "" {
		i := 2 * ((uint32(hash>>40) ^ node) & uint32(len(m.priors)/2-1))
		p := prior(m.priors[i]) | prior(m.priors[i+1])<<8
		if support := counter(p & 3); support != 0 && counter(p>>2)&127 == check&127 {
			return counter(coder.Squash(int(int16(p)>>9)*priorStep))<<16 | check<<8 | support<<6
		}
	}
	return 1<<31 | check<<8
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
	rate := uint32(rates[k.count()+k.support()])
	if bit {
		p += ((0xffff-p)*rate + 0xffff) >> 16
	} else {
		p -= ((p-1)*rate + 0xffff) >> 16
	}
	if k.count() < maxCount {
		state++
	}
	*k = counter(p<<16 | state)
}

// rates holds the step of an update by count, of 65536, and classes the
// confidence by support and count.
var rates, classes = func() (rates [maxCount + 4]uint16, classes [256]uint8) {
	for n := range rates {
		rates[n] = uint16(2 << 16 / (2*n + 3))
	}
	for state := range classes {
		k := counter(state)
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
