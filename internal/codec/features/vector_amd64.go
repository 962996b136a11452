//go:build !purego

//lint:file-ignore U1000 Only the assembly reads the tables.

package features

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/sys/simd"
)

func sumGlimpses(out []int32, moves []board.Move, s *scene, table *[GlimpseEntries]byte) {
	if simd.AVX512 {
		sumGlimpsesAVX512(out, moves, s, table)
	} else {
		sumGlimpsesScalar(out, moves, s, table)
	}
}

func measurePieces(controls *[2]control, p *board.Position) {
	if simd.AVX512 {
		measurePiecesAVX512(controls, p.Side(board.White), p.Side(board.Black),
			p.All(board.Knight), p.All(board.Bishop), p.All(board.Rook), p.All(board.Queen))
	} else {
		measurePiecesPlain(controls, p)
	}
}

func (out *chart) draw(a, b, c, d, e, f, g, h board.Bitboard) {
	if simd.AVX512 {
		drawAVX512(out, a, b, c, d, e, f, g, h)
	} else {
		out.drawPlain(a, b, c, d, e, f, g, h)
	}
}

// This loop is much of the fast codec's work, and the compiler's version takes
// twice the instructions.
//
//go:noescape
func sumGlimpsesScalar(out []int32, moves []board.Move, s *scene, table *[GlimpseEntries]byte)

//go:noescape
func sumGlimpsesAVX512(out []int32, moves []board.Move, s *scene, table *[GlimpseEntries]byte)

//go:noescape
func measurePiecesAVX512(controls *[2]control, white, black, knights, bishops, rooks, queens board.Bitboard)

//go:noescape
func drawAVX512(out *chart, s0, s1, s2, s3, s4, s5, s6, s7 board.Bitboard)

// The lanes of measurePiecesAVX512: four for White, and the same for Black.
var (
	straight  = simd.NewHeading(simd.Straight, simd.Straight)
	diagonal  = simd.NewHeading(simd.Diagonal, simd.Diagonal)
	leapsUp   = simd.NewHeading(simd.LeapsUp, simd.LeapsUp)
	leapsDown = simd.NewHeading(simd.LeapsDown, simd.LeapsDown)
)
