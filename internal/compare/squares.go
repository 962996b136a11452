package compare

import (
	"slices"

	"github.com/ccompress/ccompress/board"
)

// The codecs that name squares store castling as the king taking its own rook.

var fromTo = bitCodec{
	write: func(s *bitStream, _ *board.Position, m board.Move) {
		s.put(int(m.From()), 6)
		s.put(int(m.To()), 6)
		s.putPromotion(m)
	},
	read: func(s *bitStream, pos *board.Position) board.Move {
		from, to := board.Square(s.take(6)), board.Square(s.take(6))
		return s.findBySquares(pos, from, to, s.takePromotion(pos, from))
	},
}

// pieceTo needs no more bits for a promotion: the rank is known, so its bits
// name the new piece.
var pieceTo = bitCodec{
	write: func(s *bitStream, pos *board.Position, m board.Move) {
		own := pos.Side(pos.Turn())
		s.put((own & (m.From().Bit() - 1)).Count(), pieceWidth(own))
		s.put(m.To().File(), 3)
		if promotes(pos, m.From()) {
			s.put(int(m.Promotion()), 3)
		} else {
			s.put(m.To().Rank(), 3)
		}
	},
	read: func(s *bitStream, pos *board.Position) board.Move {
		own := pos.Side(pos.Turn())
		for range s.take(pieceWidth(own)) {
			own &= own - 1
		}
		from, file, rank, promotion := own.First(), s.take(3), s.take(3), board.NoKind
		if promotes(pos, from) {
			rank, promotion = 7*int(pos.Turn().Other()), board.Kind(rank)
		}
		return s.findBySquares(pos, from, board.NewSquare(file, rank), promotion)
	},
}

// pieceWidth is 4 bits, except in a set-up with more than sixteen pieces a side.
func pieceWidth(own board.Bitboard) int { return max(4, widthFor(own.Count())) }

var toPiece = bitCodec{
	write: func(s *bitStream, pos *board.Position, m board.Move) {
		arrivals := s.arrivals(pos, m.To())
		s.put(int(m.To()), 6)
		s.put(slices.IndexFunc(arrivals, func(a board.Move) bool { return a.From() == m.From() }), widthFor(len(arrivals)))
		s.putPromotion(m)
	},
	read: func(s *bitStream, pos *board.Position) board.Move {
		arrivals := s.arrivals(pos, board.Square(s.take(6)))
		m := nth(arrivals, s.take(widthFor(len(arrivals))))
		if m.Promotion() == board.NoKind {
			return m
		}
		return s.findBySquares(pos, m.From(), m.To(), s.takePromotion(pos, m.From()))
	},
}

// arrivals returns one move for each piece that can go to a square.
func (s *bitStream) arrivals(pos *board.Position, to board.Square) []board.Move {
	return slices.DeleteFunc(s.legal(pos), func(m board.Move) bool {
		return m.To() != to || m.Promotion() != board.NoKind && m.Promotion() != board.Queen
	})
}

var index = bitCodec{
	write: func(s *bitStream, pos *board.Position, m board.Move) {
		legal := s.legal(pos)
		s.put(slices.Index(legal, m), widthFor(len(legal)))
	},
	read: func(s *bitStream, pos *board.Position) board.Move {
		legal := s.legal(pos)
		return nth(legal, s.take(widthFor(len(legal))))
	},
}

// promotes reports whether the moves from a square are promotions.
func promotes(pos *board.Position, from board.Square) bool {
	return pos.At(from).Kind() == board.Pawn && relativeRank(pos, from) == 6
}

// relativeRank counts from the mover's side.
func relativeRank(pos *board.Position, sq board.Square) int { return sq.Rank() ^ 7*int(pos.Turn()) }

func (s *bitStream) putPromotion(m board.Move) {
	if m.Promotion() != board.NoKind {
		s.put(int(m.Promotion()-board.Knight), 2)
	}
}

func (s *bitStream) takePromotion(pos *board.Position, from board.Square) board.Kind {
	if !promotes(pos, from) {
		return board.NoKind
	}
	return board.Knight + board.Kind(s.take(2))
}

func (s *bitStream) findBySquares(pos *board.Position, from, to board.Square, promotion board.Kind) board.Move {
	return s.find(pos, func(m board.Move) bool { return m.From() == from && m.To() == to && m.Promotion() == promotion })
}
