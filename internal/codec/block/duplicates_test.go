package block

import (
	"bytes"
	"slices"
	"testing"
)

func TestRepeatedGamesCostAFewBytes(t *testing.T) {
	sample := readFile(t, "../../../testdata/sample.pgn")
	once := roundTrip(t, net(), sample, testBlockSize)
	twice := roundTrip(t, net(), slices.Concat(sample, sample), testBlockSize)
	if each := float64(twice.size-once.size) / float64(once.Games); each > 4 {
		t.Errorf("a repeated game costs %.1f bytes", each)
	}
}

func TestGamesThatDifferOnlyInTextAreKeptApart(t *testing.T) {
	first := readFile(t, oddDir, "clk.pgn")
	second := bytes.ReplaceAll(first, []byte("%clk"), []byte("%emt"))
	roundTrip(t, fast(), slices.Concat(first, second, second, first, []byte("The end.")), testBlockSize)
}
