package moves

import (
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/rank"
)

// A Sideline codes the moves of variations, and of lines within comments. It
// never asks an engine, and learns from the block so far.
type Sideline struct {
	codec  Codec
	ranker rank.Ranker
	ranks  rankCoder
	hints  [4]hint
}

// A hint learns how much more often one source of guesses is right than its
// moves' weights would say.
type hint struct {
	bias int32 // a logit, times 256
}

// NewSideline returns a coder for one block's side lines.
func (c Codec) NewSideline() *Sideline { return &Sideline{codec: c} }

// Weigh returns the ranking from which Code would start, for a caller with
// knowledge of its own. It may be changed, and is valid until the next call.
func (s *Sideline) Weigh(l *rank.Line) *rank.Ranking {
	if s.ranker == nil {
		if s.codec.cheap {
			s.ranker = s.codec.model.Fast()
		} else {
			s.ranker = s.codec.model.Net()
		}
	}
	r, _ := s.ranker.Rank(l) // only an engine can fail
	return r
}

// Code codes a legal move. Hints are guesses, which cost little when right;
// each place in the list should have one meaning, with NoMove for no guess.
// Where there is no legal move, it codes nothing and returns NoMove.
func (s *Sideline) Code(c *coder.Coder, l *rank.Line, m board.Move, hints ...board.Move) board.Move {
	r := s.Weigh(l)
	for source, guess := range hints {
		i := slices.Index(r.Moves, guess)
		if i < 0 || len(r.Moves) == 1 {
			continue
		}
		r.Total -= r.Weights[i]
		logit := coder.Log2(uint64(r.Weights[i])) - coder.Log2(uint64(r.Total))
		if s.hints[min(source, len(s.hints)-1)].code(c, m == guess, logit) {
			return guess
		}
		r.Moves, r.Weights = slices.Delete(r.Moves, i, i+1), slices.Delete(r.Weights, i, i+1)
	}
	if len(r.Moves) == 0 {
		return board.NoMove
	}
	played := slices.Index(r.Moves, m)
	if played < 0 && !c.Decoding() {
		panic("moves: illegal move in a side line")
	}
	return r.Moves[s.ranks.code(c, r, played)]
}

func (h *hint) code(c *coder.Coder, right bool, logit int) bool {
	prob := coder.Squash(logit/2 + 3<<8 + int(h.bias>>8))
	right = c.Bit(right, prob)
	h.bias = clampBias(h.bias + int32(predictionError(right, prob)>>2))
	return right
}
