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
func wholeBoard(width int, spell func(board.Piece) int) bitCodec {
	picture := func(pos board.Position, m board.Move) (squares [64]int) {
		pos.Play(m)
		for s := range board.Square(64) {
			squares[s] = spell(pos.At(s))
		}
		return squares
	}
	return bitCodec{
		write: func(t *tape, pos *board.Position, m board.Move) {
			for _, square := range picture(*pos, m) {
				t.put(square, width)
			}
		},
		read: func(t *tape, pos *board.Position) board.Move {
			var squares [64]int
			for s := range squares {
				squares[s] = t.take(width)
			}
			return t.find(pos, func(m board.Move) bool {
				// A king that castles in Chess960 may stay where it is.
				left := m.IsCastling() || squares[m.From()] == spell(board.NoPiece)
				return left && picture(*pos, m) == squares
			})
		},
	}
}
