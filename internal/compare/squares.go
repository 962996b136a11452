package compare

import (
	"slices"

	"github.com/ccompress/ccompress/board"
)

// The codecs that name squares store castling as the king taking its own rook.

var fromTo = bitCodec{
	write: func(t *tape, _ *board.Position, m board.Move) {
		t.put(int(m.From()), 6)
		t.put(int(m.To()), 6)
		t.putPromotion(m)
	},
	read: func(t *tape, pos *board.Position) board.Move {
		from, to := board.Square(t.take(6)), board.Square(t.take(6))
		return t.findBySquares(pos, from, to, t.takePromotion(pos, from))
	},
}

// pieceTo needs no more bits for a promotion: the rank is known, so its bits
// name the new piece.
var pieceTo = bitCodec{
	write: func(t *tape, pos *board.Position, m board.Move) {
		own := pos.Side(pos.Turn())
		t.put((own & (m.From().Bit() - 1)).Count(), pieceWidth(own))
		t.put(m.To().File(), 3)
		if promotes(pos, m.From()) {
			t.put(int(m.Promotion()), 3)
		} else {
			t.put(m.To().Rank(), 3)
		}
	},
	read: func(t *tape, pos *board.Position) board.Move {
		own := pos.Side(pos.Turn())
		for range t.take(pieceWidth(own)) {
			own &= own - 1
		}
		from, file, rank, promotion := own.First(), t.take(3), t.take(3), board.NoKind
		if promotes(pos, from) {
			rank, promotion = 7*int(pos.Turn().Other()), board.Kind(rank)
		}
		return t.findBySquares(pos, from, board.NewSquare(file, rank), promotion)
	},
}

// pieceWidth is 4 bits, except in a set-up with more than sixteen pieces a side.
func pieceWidth(own board.Bitboard) int { return max(4, widthFor(own.Count())) }

var toPiece = bitCodec{
	write: func(t *tape, pos *board.Position, m board.Move) {
		arrivals := t.arrivals(pos, m.To())
		t.put(int(m.To()), 6)
		t.put(slices.IndexFunc(arrivals, func(a board.Move) bool { return a.From() == m.From() }), widthFor(len(arrivals)))
		t.putPromotion(m)
	},
	read: func(t *tape, pos *board.Position) board.Move {
		arrivals := t.arrivals(pos, board.Square(t.take(6)))
		m := nth(arrivals, t.take(widthFor(len(arrivals))))
		if m.Promotion() == board.NoKind {
			return m
		}
		return t.findBySquares(pos, m.From(), m.To(), t.takePromotion(pos, m.From()))
	},
}

// arrivals returns one move for each piece that can go to a square.
func (t *tape) arrivals(pos *board.Position, to board.Square) []board.Move {
	return slices.DeleteFunc(t.legal(pos), func(m board.Move) bool {
		return m.To() != to || m.Promotion() != board.NoKind && m.Promotion() != board.Queen
	})
}

var index = bitCodec{
	write: func(t *tape, pos *board.Position, m board.Move) {
		legal := t.legal(pos)
		t.put(slices.Index(legal, m), widthFor(len(legal)))
	},
	read: func(t *tape, pos *board.Position) board.Move {
		legal := t.legal(pos)
		return nth(legal, t.take(widthFor(len(legal))))
	},
}

// promotes reports whether the moves from a square are promotions.
func promotes(pos *board.Position, from board.Square) bool {
	return pos.At(from).Kind() == board.Pawn && relativeRank(pos, from) == 6
}

// relativeRank counts from the mover's side.
func relativeRank(pos *board.Position, s board.Square) int { return s.Rank() ^ 7*int(pos.Turn()) }

func (t *tape) putPromotion(m board.Move) {
	if m.Promotion() != board.NoKind {
		t.put(int(m.Promotion()-board.Knight), 2)
	}
}

func (t *tape) takePromotion(pos *board.Position, from board.Square) board.Kind {
	if !promotes(pos, from) {
		return board.NoKind
	}
	return board.Knight + board.Kind(t.take(2))
}

func (t *tape) findBySquares(pos *board.Position, from, to board.Square, promotion board.Kind) board.Move {
	return t.find(pos, func(m board.Move) bool { return m.From() == from && m.To() == to && m.Promotion() == promotion })
}
