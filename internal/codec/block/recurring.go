package block

import "github.com/ccompress/ccompress/internal/codec/mix"

// A history holds the last few answers to a question, below a leading one.
type history uint8

func (h *history) add(yes bool) {
	const kept = 4
	if *h = max(*h, 1)<<1 | history(boolBit(yes)); *h >= 2<<kept {
		*h = *h&(1<<kept-1) | 1<<kept
	}
}

// A memory holds the last value coded in one situation.
type memory struct {
	last    uint8
	repeats history // was a value the same as the one before?
}

func (m *memory) note(value int) {
	m.repeats.add(value == int(m.last))
	m.last = uint8(value)
}

// A situation is what predicts a small value.
type situation struct {
	memory *memory
	id     uint64 // tells the memory from others
	clues  [2]uint64
}

// codeRecurring codes a small number, or unlisted, which is most often the same
// as last time. Asking that first lets the priors serve styles they never saw.
func (m *textModel) codeRecurring(kind mix.Kind, value int, s situation) int {
	last, repeats := uint64(s.memory.last), uint64(s.memory.repeats)
	known := s.id<<8 | last
	if m.mix.Flag(m.c, kind, value == int(last),
		known<<8|repeats, repeats, mix.Hash(known, s.clues[0]), mix.Hash(known, s.clues[1])) {
		return int(last)
	}
	coded := m.mix.Uint(m.c, kind+1, uint64(value+1), 0, known, mix.Hash(s.id, s.clues[0]), mix.Hash(s.id, s.clues[1]))
	return int(min(coded, maxEntries+1)) - 1
}
