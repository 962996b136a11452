package policy

import (
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/features"
)

// Fast scores each move by the sum of a few weights.
type Fast struct {
	View   features.View
	logits []int32
}

// Score returns the moves' logits, which are valid until the next call.
func (f *Fast) Score(w *Weights, p *board.Position, past *features.Past, moves []board.Move) []int32 {
	f.logits = resize(f.logits, len(moves))
	f.View.Reset(p, past)
	f.View.SumGlimpses(f.logits, moves, (*[features.GlimpseEntries]byte)(w[Glimpse]))
	return f.logits
}

func resize[T int16 | int32 | uint16 | Tower](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow(s[:cap(s)], n-cap(s))
	}
	return s[:n]
}
