//go:build !purego

//lint:file-ignore U1000 Only the assembly reads the tables.

package board

import "github.com/ccompress/ccompress/internal/sys/simd"

func unfold(dst []Move, fans []fan) []Move {
	if simd.AVX512 {
		if length, fits := unfoldAVX512(dst, fans); fits {
			return dst[:length]
		}
	}
	return unfoldPlain(dst, fans)
}

func attacksOfAll(knights, bishops, rooks, occupied Bitboard) Bitboard {
	if simd.AVX512 {
		return attacksOfAllAVX512(knights, bishops, rooks, occupied)
	}
	return attacksOfAllPlain(knights, bishops, rooks, occupied)
}

// unfoldAVX512 stays within the capacity of dst. There must be a fan, and none
// of over 32 moves: a queen has at most 27.
//
//go:noescape
func unfoldAVX512(dst []Move, fans []fan) (length int, fits bool)

func attacksOfAllAVX512(knights, bishops, rooks, occupied Bitboard) Bitboard

// The lanes of attacksOfAllAVX512.
var (
	slides = simd.NewDirections(simd.Straight, simd.Diagonal)
	leaps  = simd.NewDirections(simd.KnightsUp, simd.KnightsDown)
)

var everySquare = func() (squares [64]Square) {
	for s := range squares {
		squares[s] = Square(s)
	}
	return squares
}()
