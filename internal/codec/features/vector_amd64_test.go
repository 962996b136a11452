//go:build !purego

package features

import (
	"testing"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/sys/simd"
)

func TestMeasurePiecesMatchesPlainGo(t *testing.T) {
	playRandomly(t, func(v *View, _ []board.Move) {
		var got, want [2]control
		measurePieces(&got, v.position)
		if measurePiecesPlain(&want, v.position); got != want {
			t.Fatalf("%s: got %x, want %x", v.position.FEN(), got, want)
		}
	})
}

func TestWithoutAVX512(t *testing.T) {
	defer func(was bool) { simd.AVX512 = was }(simd.AVX512)
	simd.AVX512 = false
	TestSumGlimpsesReadsTheEntriesThatTrainingWrites(t)
	TestChart(t)
}
