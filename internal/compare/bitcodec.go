package compare

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/moves"
)

// A bitCodec is a moveCodec that spends whole bits on each move. The lengths of
// all games come first, so that none can be taken for the end of a move.
type bitCodec struct {
	write func(s *bitStream, pos *board.Position, m board.Move)
	read  func(s *bitStream, pos *board.Position) board.Move // NoMove if it finds none
}

// A bitStream is a bit buffer with an offset to read from.
type bitStream struct {
	coder.Bits
	offset int
	moves  []board.Move
}

func (s *bitStream) put(v, width int) { s.Append(uint64(v), width) }

func (s *bitStream) take(width int) int {
	s.offset += width
	return int(s.Get(s.offset-width, width))
}

func (s *bitStream) putText(text []byte) {
	for _, c := range text {
		s.put(int(c), 8)
	}
}

// hasPrefix reports whether the unread bits begin with text.
func (s *bitStream) hasPrefix(text []byte) bool {
	for i, c := range text {
		if s.Get(s.offset+8*i, 8) != uint64(c) {
			return false
		}
	}
	return true
}

// legal returns the legal moves, in a buffer that the next call reuses.
func (s *bitStream) legal(pos *board.Position) []board.Move {
	s.moves = pos.LegalMoves(s.moves[:0])
	return s.moves
}

// find returns the first legal move that matches, or NoMove.
func (s *bitStream) find(pos *board.Position, matches func(board.Move) bool) board.Move {
	legal := s.legal(pos)
	return nth(legal, slices.IndexFunc(legal, matches))
}

// nth returns list[i], or NoMove if there is none such.
func nth(list []board.Move, i int) board.Move {
	if i < 0 || i >= len(list) {
		return board.NoMove
	}
	return list[i]
}

// widthFor returns how many bits tell n things apart.
func widthFor(n int) int { return bits.Len(uint(max(n, 1) - 1)) }

var errNoMove = errors.New("decoded no legal move")

func (c bitCodec) encode(ctx context.Context, games []*moves.Game) (stream []byte, spent moveCost, err error) {
	var s bitStream
	for _, g := range games {
		codeLength(len(g.Moves), func(b int) int { s.put(b, 8); return b })
	}
	for _, g := range games {
		if err := ctx.Err(); err != nil {
			return nil, spent, err
		}
		pos, before := g.Start, s.Size()
		for _, m := range g.Moves {
			c.write(&s, &pos, m)
			pos.Play(m)
		}
		spent.choices += float64(s.Size() - before)
	}
	return s.Bytes(), spent, nil
}

func (c bitCodec) decode(ctx context.Context, stream []byte, games []*moves.Game, _ int) error {
	s := bitStream{Bits: *coder.NewBits(stream)}
	for _, g := range games {
		g.Moves = make([]board.Move, codeLength(0, func(int) int { return s.take(8) }))
	}
	for _, g := range games {
		if err := ctx.Err(); err != nil {
			return err
		}
		pos := g.Start
		for i := range g.Moves {
			if g.Moves[i] = c.read(&s, &pos); g.Moves[i] == board.NoMove {
				return errNoMove
			}
			pos.Play(g.Moves[i])
		}
	}
	return nil
}
