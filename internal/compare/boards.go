package compare

import "github.com/ccompress/ccompress/board"

var (
	boardText = wholeBoard(16, func(p board.Piece) int {
		if p == board.NoPiece {
			return '.'<<8 | '.'
		}
		return int("wb"[p.Color()])<<8 | int(kindLetters[p.Kind()])
	})
	boardNibbles = wholeBoard(4, func(p board.Piece) int { return int(p) })
)

const kindLetters = " PNBRQK"

// wholeBoard stores every square after each move, in so many bits each. Its
// decoder looks for the move that leads there.
func wholeBoard(width int, codeOf func(board.Piece) int) bitCodec {
	after := func(pos board.Position, m board.Move) (squares [64]int) {
		pos.Play(m)
		for sq := range board.Square(64) {
			squares[sq] = codeOf(pos.At(sq))
		}
		return squares
	}
	return bitCodec{
		write: func(s *bitStream, pos *board.Position, m board.Move) {
			for _, square := range after(*pos, m) {
				s.put(square, width)
			}
		},
		read: func(s *bitStream, pos *board.Position) board.Move {
			var squares [64]int
			for sq := range squares {
				squares[sq] = s.take(width)
			}
			return s.find(pos, func(m board.Move) bool {
				// A king that castles in Chess960 may stay where it is.
				left := m.IsCastling() || squares[m.From()] == codeOf(board.NoPiece)
				return left && after(*pos, m) == squares
			})
		},
	}
}
