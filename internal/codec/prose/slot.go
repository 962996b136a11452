package prose

import (
	"sync"

	"github.com/ccompress/ccompress/coder"
)

// A slot estimates one decision in one context. From the top: the chance of
// true (16 bits), a check of the context (8) and a state (8).
type slot uint32

// A state sums up a slot's past. From the top: a count (5 bits), whether both
// outcomes have been seen (1), and the last two outcomes. Zero is a new slot.
type state uint8

const (
	maxCount = 31
	bothSeen = 1 << 2
)

// tables holds what is worked out once for speed.
type tables struct {
	stretch [1 << 12]int16 // by a chance's top bits
	next    [256][2]state
	rate    [256]int32 // of 32768
}

var sharedTables = sync.OnceValue(func() *tables {
	t := new(tables)
	for i := range t.stretch {
		t.stretch[i] = int16(coder.Stretch(coder.Prob(i<<4 + 8)))
	}
	for s := range t.next {
		count := s >> 3
		t.rate[s] = int32(2 << 15 / (2*count + 4))
		for bit := range 2 {
			next := min(count+1, maxCount)<<3 | s&bothSeen | s&1<<1 | bit
			if count > 0 && s&1 != bit {
				next |= bothSeen
			}
			t.next[s][bit] = state(next)
		}
	}
	return t
})

// newSlot starts from p, what the other contexts made of the decision.
func newSlot(p coder.Prob, check uint8) slot { return slot(p)<<16 | slot(check)<<8 }

func (s slot) prob() coder.Prob { return coder.Prob(s >> 16) }
func (s slot) check() uint8     { return uint8(s >> 8) }
func (s slot) state() state     { return state(s) }

func (s slot) updated(t *tables, bit uint32) slot {
	p := int32(s >> 16)
	// Rounding towards the outcome lets the chance reach either end.
	p += ((int32(bit*0xffff)-p)*t.rate[s.state()] + int32(bit*0x7fff)) >> 15
	return slot(p)<<16 | s&0xff00 | slot(t.next[s.state()][bit&1])
}

// place returns the index of a context's slot, before masking, and its check.
func place(hash uint64, node uint32) (index uint32, check uint8) {
	return uint32(hash>>40) ^ node, uint8(hash >> 32)
}

// doubled returns a hash table of twice the size that answers as table does.
func doubled[T slot | uint32](table []T) []T {
	return append(append(make([]T, 0, 2*len(table)), table...), table...)
}
