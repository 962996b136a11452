package turbo

import (
	"math/bits"

	"github.com/ccompress/ccompress/board"
)

const (
	fileA board.Bitboard = eachByte
	rank1 board.Bitboard = 0xff

	eachByte = 0x0101010101010101
)

func flipped(b board.Bitboard) board.Bitboard { return board.Bitboard(bits.ReverseBytes64(uint64(b))) }

// first returns a set's first square, or 64.
func first(set board.Bitboard) uint { return uint(bits.TrailingZeros64(uint64(set))) }

// either returns a, or b if a is empty.
func either(a, b board.Bitboard) board.Bitboard {
	if a != 0 {
		b = a
	}
	return b
}

// A square holds all that attacks from it are worked out with, side by side.
type square struct {
	// The attacks along a line are looked up by its six inner squares, which a
	// multiplication gathers (kindergarten bitboards).
	diagonal, antidiagonal, rank, file board.Bitboard
	fileFactor                         board.Bitboard
	acrossFiles, acrossRanks           *[64]board.Bitboard
	knight                             board.Bitboard

	// reach holds, by a row and a kind, the squares reached on an empty board.
	reach [24]board.Bitboard
}

// The rows of reach. In the first are the attacks of an enemy piece, which are
// also where the mover's pieces capture from.
const (
	pawnOrigins = 7 // in place of a kind: where the mover's pawns step or capture from
	quietRow    = 8 // where the mover's pieces go without capturing
	captureRow  = 16
)

const lineFactor = fileA << 1

var squares [64]square

func fillSquares() {
	var acrossFiles, acrossRanks [8][64]board.Bitboard
	for i := range board.Square(64) {
		s, bishop := &squares[i], board.BishopAttacks(i, 0)
		*s = square{
			rank: rank1 << (i & 56), file: fileA << (i & 7), fileFactor: 0x0080402010080400 >> (i & 7),
			acrossFiles: &acrossFiles[i.File()], acrossRanks: &acrossRanks[i.Rank()], knight: board.KnightAttacks(i),
		}
		for rest := bishop; rest != 0; rest &= rest - 1 {
			if other := rest.First(); other.File()-other.Rank() == i.File()-i.Rank() {
				s.diagonal |= other.Bit()
			}
		}
		s.antidiagonal = bishop &^ s.diagonal
		for kind := board.Pawn; kind <= board.King; kind++ {
			s.reach[kind] = board.NewPiece(board.Black, kind).Attacks(i, 0)
			s.reach[quietRow+kind], s.reach[captureRow+kind] = s.reach[kind], board.NewPiece(board.White, kind).Attacks(i, 0)
		}
		s.reach[quietRow+board.Pawn] = i.Bit()<<8 | i.Bit()&(rank1<<8)<<16
		s.reach[pawnOrigins] = s.reach[board.Pawn] | i.Bit()>>8 | i.Bit()>>16
	}
	for at := range board.Square(8) {
		for inner := range board.Bitboard(64) {
			acrossFiles[at][inner] = board.RookAttacks(at, inner<<1) & rank1 * fileA
			var file board.Bitboard
			for rest := inner << 1; rest != 0; rest &= rest - 1 {
				file |= 1 << (8 * first(rest))
			}
			acrossRanks[at][file*squares[0].fileFactor>>58] = board.RookAttacks(8*at, file) & fileA * rank1
		}
	}
}

// sight returns the squares that a queen or a knight on s would attack. Cut
// down by reach, it gives any kind's attacks without a branch.
func (s *square) sight(occupied board.Bitboard) board.Bitboard {
	return s.diagonal&s.acrossFiles[occupied&s.diagonal*lineFactor>>58] |
		s.antidiagonal&s.acrossFiles[occupied&s.antidiagonal*lineFactor>>58] |
		s.rank&s.acrossFiles[occupied&s.rank*lineFactor>>58] |
		s.file&s.acrossRanks[occupied&s.file*s.fileFactor>>58] | s.knight
}
