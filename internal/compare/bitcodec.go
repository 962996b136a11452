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
	write func(t *tape, pos *board.Position, m board.Move)
	read  func(t *tape, pos *board.Position) board.Move // NoMove if it finds none
}

// A tape is a bit buffer with a place to read from.
type tape struct {
	coder.Bits
	offset int
	moves  []board.Move
}

func (t *tape) put(v, width int) { t.Append(uint64(v), width) }

func (t *tape) take(width int) int {
	t.offset += width
	return int(t.Get(t.offset-width, width))
}

func (t *tape) putText(text []byte) {
	for _, c := range text {
		t.put(int(c), 8)
	}
}

// ahead reports whether text is what the tape holds next.
func (t *tape) ahead(text []byte) bool {
	for i, c := range text {
		if t.Get(t.offset+8*i, 8) != uint64(c) {
			return false
		}
	}
	return true
}

// legal returns the legal moves, in a buffer that the next call reuses.
func (t *tape) legal(pos *board.Position) []board.Move {
	t.moves = pos.LegalMoves(t.moves[:0])
	return t.moves
}

// find returns the first legal move that matches, or NoMove.
func (t *tape) find(pos *board.Position, matches func(board.Move) bool) board.Move {
	legal := t.legal(pos)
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

func (c bitCodec) Encode(ctx context.Context, games []*moves.Game) (stream []byte, spent moves.Cost, err error) {
	var t tape
	for _, g := range games {
		codeLength(len(g.Moves), func(b int) int { t.put(b, 8); return b })
	}
	for _, g := range games {
		if err := ctx.Err(); err != nil {
			return nil, spent, err
		}
		pos, before := g.Start, t.Size()
		for _, m := range g.Moves {
			c.write(&t, &pos, m)
			pos.Play(m)
		}
		spent.Choices += float64(t.Size() - before)
	}
	return t.Bytes(), spent, nil
}

func (c bitCodec) Decode(ctx context.Context, stream []byte, games []*moves.Game, _ int) error {
	t := tape{Bits: *coder.NewBits(stream)}
	for _, g := range games {
		g.Moves = make([]board.Move, codeLength(0, func(int) int { return t.take(8) }))
	}
	for _, g := range games {
		if err := ctx.Err(); err != nil {
			return err
		}
		pos := g.Start
		for i := range g.Moves {
			if g.Moves[i] = c.read(&t, &pos); g.Moves[i] == board.NoMove {
				return errNoMove
			}
			pos.Play(g.Moves[i])
		}
	}
	return nil
}
