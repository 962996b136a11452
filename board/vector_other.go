//go:build purego || !amd64

package board

func unfold(dst []Move, fans []fan) []Move { return unfoldPlain(dst, fans) }

func attacksOfAll(knights, bishops, rooks, occupied Bitboard) Bitboard {
	return attacksOfAllPlain(knights, bishops, rooks, occupied)
}
