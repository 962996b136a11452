package board

// A slider's attacks along one line are looked up by the six inner squares of
// that line, which one multiplication gathers. The tables fit in the first-level
// cache and take microseconds to fill, where "magic" ones would crowd out the
// network's weights and slow every start.
var (
	knightSteps, kingSteps  [64]Bitboard
	pawnCaptures            [2][64]Bitboard
	diagonal, antidiagonal  [64]Bitboard
	acrossFiles, alongFileA [8][64]Bitboard
)

func filesIndex(line Bitboard) Bitboard { return line * (fileA << 1) >> 58 }
func ranksIndex(file Bitboard) Bitboard { return file * 0x0080402010080400 >> 58 }

func init() {
	for s := range Square(64) {
		pawnCaptures[White][s], pawnCaptures[Black][s] = PawnAttacks(White, s.Bit()), PawnAttacks(Black, s.Bit())
		for t := range Square(64) {
			df, dr := t.File()-s.File(), t.Rank()-s.Rank()
			switch df*df + dr*dr {
			case 0:
				continue
			case 1, 2:
				kingSteps[s] |= t.Bit()
			case 5:
				knightSteps[s] |= t.Bit()
			}
			if df == dr {
				diagonal[s] |= t.Bit()
			} else if df == -dr {
				antidiagonal[s] |= t.Bit()
			}
		}
	}
	for at := range 8 {
		for inner := range Bitboard(64) {
			reach := slide(at, inner<<1)
			acrossFiles[at][inner] = reach * fileA
			alongFileA[at][ranksIndex(rankToFile(inner<<1))] = rankToFile(reach)
		}
	}
}

// slide returns the attacks of a rook along the first rank.
func slide(file int, occupied Bitboard) (reach Bitboard) {
	for _, step := range [2]int{-1, 1} {
		for f := file + step; 0 <= f && f < 8; f += step {
			reach |= 1 << f
			if occupied.Has(Square(f)) {
				break
			}
		}
	}
	return reach
}

func rankToFile(rank Bitboard) (file Bitboard) {
	for ; rank != 0; rank &= rank - 1 {
		file |= (rank.First() * 8).Bit()
	}
	return file
}

// PawnAttacks returns the squares that the given pawns of side c attack.
func PawnAttacks(c Color, pawns Bitboard) Bitboard {
	if c == White {
		return pawns&^fileA<<7 | pawns&^fileH<<9
	}
	return pawns&^fileA>>9 | pawns&^fileH>>7
}

// KnightAttacks returns the squares that a knight on s attacks.
func KnightAttacks(s Square) Bitboard { return knightSteps[s&63] }

// KingAttacks returns the squares that a king on s attacks.
func KingAttacks(s Square) Bitboard { return kingSteps[s&63] }

// BishopAttacks returns the squares that a bishop on s attacks, up to and
// including the first occupied square of each ray.
func BishopAttacks(s Square, occupied Bitboard) Bitboard {
	d, a, reach := diagonal[s&63], antidiagonal[s&63], &acrossFiles[s&7]
	return d&reach[filesIndex(d&occupied)] | a&reach[filesIndex(a&occupied)]
}

// RookAttacks is as BishopAttacks, for a rook.
func RookAttacks(s Square, occupied Bitboard) Bitboard {
	return acrossFiles[s&7][occupied>>(s&56)>>1&63]&(rank1<<(s&56)) |
		alongFileA[s>>3&7][ranksIndex(occupied>>(s&7)&fileA)]<<(s&7)
}

// attacksOfAllPlain returns the squares that any of the given pieces attack.
func attacksOfAllPlain(knights, bishops, rooks, occupied Bitboard) (attacks Bitboard) {
	for ; knights != 0; knights &= knights - 1 {
		attacks |= KnightAttacks(knights.First())
	}
	for ; bishops != 0; bishops &= bishops - 1 {
		attacks |= BishopAttacks(bishops.First(), occupied)
	}
	for ; rooks != 0; rooks &= rooks - 1 {
		attacks |= RookAttacks(rooks.First(), occupied)
	}
	return attacks
}

// Attacks returns the squares that a piece on s attacks.
func (p Piece) Attacks(s Square, occupied Bitboard) Bitboard {
	// Working out every kind's costs less than a branch that is so hard to predict.
	ifOneOf := func(kinds uint) Bitboard { return -Bitboard(kinds >> p.Kind() & 1) }
	return pawnCaptures[p.Color()][s&63]&ifOneOf(1<<Pawn) | KnightAttacks(s)&ifOneOf(1<<Knight) | KingAttacks(s)&ifOneOf(1<<King) |
		BishopAttacks(s, occupied)&ifOneOf(1<<Bishop|1<<Queen) | RookAttacks(s, occupied)&ifOneOf(1<<Rook|1<<Queen)
}

// lineThrough returns the rank, file or diagonal that joins two squares, or
// the empty set. It may leave out a.
func lineThrough(a, b Square) Bitboard {
	ifJoins := func(line Bitboard) Bitboard { return line & -(line >> (b & 63) & 1) }
	return ifJoins(a.fileSet()) | ifJoins(a.rankSet()) | ifJoins(diagonal[a&63]) | ifJoins(antidiagonal[a&63])
}

// span returns the squares numbered from one of two to the other.
func span(a, b Square) Bitboard { return max(a, b).Bit()<<1 - min(a, b).Bit() }

// between returns the squares that lie strictly between two on a line.
func between(a, b Square) Bitboard {
	return lineThrough(a, b) & span(a, b) &^ a.Bit() &^ b.Bit()
}
