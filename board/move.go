package board

// A Move is a move in some position. Two moves of one position are the same
// move exactly if they are equal. Castling goes from the king's square to the
// rook's, which serves Chess960 too.
type Move uint16

// Above a move's squares lies either the kind promoted to, or one of these.
const (
	enPassant Move = 8 << 12
	castling  Move = 9 << 12
	special   Move = 15 << 12
)

const (
	// NoMove, the zero Move, is never legal.
	NoMove Move = 0
	// NullMove passes the turn. It may be played when the mover is not in check.
	NullMove Move = 10 << 12
)

// MaxMoves bounds the number of legal moves in any position, however absurd:
// a piece has at most 27 moves, a square is reached by at most 16 pieces, and
// promotions add at most 66.
const MaxMoves = 768

func newMove(from, to Square) Move { return Move(from) | Move(to)<<6 }

// From returns the square that the piece leaves.
func (m Move) From() Square { return Square(m & 63) }

// To returns the square that the piece moves to, or the rook's when castling.
func (m Move) To() Square { return Square(m >> 6 & 63) }

// Promotion returns the kind that a pawn becomes, or NoKind.
func (m Move) Promotion() Kind {
	if m >= enPassant {
		return NoKind
	}
	return Kind(m >> 12)
}

// IsCastling reports whether the move castles.
func (m Move) IsCastling() bool { return m&special == castling }

// IsEnPassant reports whether the move captures en passant.
func (m Move) IsEnPassant() bool { return m&special == enPassant }

// castledSquares returns where a castling move leaves the king and the rook.
func (m Move) castledSquares() (king, rook Square) {
	rank := m.From().Rank()
	if m.To() > m.From() {
		return NewSquare(6, rank), NewSquare(5, rank)
	}
	return NewSquare(2, rank), NewSquare(3, rank)
}

// passedPawn returns the square of the pawn that an en passant capture takes.
func (m Move) passedPawn() Square { return m.To() ^ 8 }
