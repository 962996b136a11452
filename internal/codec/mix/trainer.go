package mix

import (
	"encoding/binary"

	"github.com/ccompress/ccompress/coder"
)

// A Trainer makes priors. For each sample block, code it with New(config,
// t.Snapshot()) and hand that Coder to Learn. The mixers thus learn how much
// weight priors from other blocks deserve. The last blocks influence them most,
// so take the sources in turn.
type Trainer struct {
	config  Config
	weights []byte
	tallies []tally
	slots   int
}

// A tally sums what the blocks showed of one counter.
type tally struct {
	check  uint8
	blocks uint32
	weight uint32
	sum    uint64 // of weight times probability
}

// tallyBits is log2 of the number of tallies for each prior. The spare ones let
// a context gather counts before it competes for a prior's slot.
const tallyBits = 4

// NewTrainer returns a trainer of 1<<priorBits priors, of 2 bytes each. The
// mixers add about 6*(Contexts+1)*(Contexts+17) bytes for each kind. Coders
// given to Learn need TableBits of priorBits or more.
func NewTrainer(config Config, priorBits int) *Trainer {
	return &Trainer{
		config:  config,
		weights: make([]byte, config.weightBytes()),
		tallies: make([]tally, 1<<min(priorBits+tallyBits, config.TableBits)),
		slots:   1 << priorBits,
	}
}

// Learn adds what m has seen. m has the trainer's Config.
func (t *Trainer) Learn(m *Coder) {
	for i, x := range m.mixers {
		if x != nil {
			x.store(t.weights[i*t.config.mixerBytes():])
		}
	}
	for i, k := range m.counters {
		if k.count() > 0 {
			t.tallies[i&(len(t.tallies)-1)].add(k, m.initialCounter(uint32(i), k.check()))
		}
	}
}

// add takes in one block's counter, discounting the initial value that it
// started from.
func (t *tally) add(k, first counter) {
	// One block counts for little, however often it repeats itself.
	weight := min(k.count(), 16)
	if k.check() != t.check {
		if t.blocks > 1 || t.weight > weight {
			return
		}
		*t = tally{check: k.check()}
	}
	seen := int64(k.prob())
	if k.count() < maxCount {
		seen += (seen - int64(first.prob())) * int64(2*k.priorCount()+1) / int64(2*k.count())
	}
	t.blocks++
	t.weight += weight
	t.sum += uint64(weight) * uint64(max(0, min(seen, 1<<16)))
}

// Snapshot returns the priors so far. Where contexts compete for a slot, the
// one seen in most blocks has it.
func (t *Trainer) Snapshot() string {
	best := make([]tally, t.slots)
	for i, candidate := range t.tallies {
		if b := &best[i&(t.slots-1)]; candidate.priority() > b.priority() {
			*b = candidate
		}
	}
	out := append(make([]byte, 0, len(t.weights)+2*t.slots), t.weights...)
	for _, b := range best {
		out = binary.LittleEndian.AppendUint16(out, uint16(b.prior()))
	}
	return string(out)
}

func (t tally) priority() uint32 { return 8*t.blocks + t.weight }

func (t tally) prior() prior {
	if t.blocks == 0 {
		return 0
	}
	strength := prior(1)
	switch {
	case t.blocks >= 3 && t.weight >= 16:
		strength = 3
	case t.weight >= 3:
		strength = 2
	}
	// Half an observation at even odds shrinks the logits of rare contexts.
	logit := coder.Stretch(coder.Prob((2*t.sum + 1<<15) / uint64(2*t.weight+1)))
	steps := max(-63, min(63, (logit+128*priorStep+priorStep/2)/priorStep-128))
	return prior(steps)<<9 | prior(t.check&127)<<2 | strength
}
