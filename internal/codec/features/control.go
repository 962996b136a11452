package features

import "github.com/ccompress/ccompress/board"

// A control is the squares that one side attacks. The order of its fields is
// that in which measurePiecesAVX512 stores them.
type control struct {
	all, twice     board.Bitboard
	queenDiagonals board.Bitboard
	by             [board.King]board.Bitboard // by kind, up to the queen
}

func (c *control) add(kind board.Kind, attacks board.Bitboard) {
	c.by[kind] |= attacks
	c.twice |= c.all & attacks
	c.all |= attacks
}

// measurePiecesPlain sets each side's control to that of its knights, bishops,
// rooks and queens.
func measurePiecesPlain(controls *[2]control, p *board.Position) {
	occupied := p.Occupied()
	for side := range board.Color(2) {
		c, own := &controls[side], p.Side(side)
		*c = control{}
		for set := own & p.All(board.Knight); set != 0; set &= set - 1 {
			c.add(board.Knight, board.KnightAttacks(set.First()))
		}
		for set := own & p.All(board.Bishop); set != 0; set &= set - 1 {
			c.add(board.Bishop, board.BishopAttacks(set.First(), occupied))
		}
		for set := own & p.All(board.Rook); set != 0; set &= set - 1 {
			c.add(board.Rook, board.RookAttacks(set.First(), occupied))
		}
		for set := own & p.All(board.Queen); set != 0; set &= set - 1 {
			diagonals := board.BishopAttacks(set.First(), occupied)
			c.queenDiagonals |= diagonals
			c.add(board.Queen, diagonals|board.RookAttacks(set.First(), occupied))
		}
	}
}

// measureControls finds what each side attacks.
func measureControls(controls *[2]control, p *board.Position) {
	const fileA, fileH board.Bitboard = 0x0101010101010101, 0x8080808080808080
	measurePieces(controls, p)
	white, black := p.Pieces(board.White, board.Pawn), p.Pieces(board.Black, board.Pawn)
	controls[board.White].complete(white&^fileA<<7, white&^fileH<<9, board.KingAttacks(p.King(board.White)))
	controls[board.Black].complete(black&^fileA>>9, black&^fileH>>7, board.KingAttacks(p.King(board.Black)))
}

// complete adds the attacks of the pawns, towards each wing, and of the king.
func (c *control) complete(west, east, king board.Bitboard) {
	pawns := west | east
	c.by[board.Pawn] = pawns
	c.twice |= west&east | pawns&king | c.all&(pawns|king)
	c.all |= pawns | king
}
