package block

import (
	"bytes"
	"os"
	"testing"
)

func TestSpellings(t *testing.T) {
	const copies, plies = 3, 9
	text, err := os.ReadFile("../../game/testdata/spellings.pgn")
	if err != nil {
		t.Fatal(err)
	}
	for _, spelled := range bytes.SplitAfter(bytes.TrimSpace(text), []byte("*\n\n")) {
		if got := roundTrip(t, fast(), bytes.Repeat(spelled, copies), testBlockSize); got.Plies != copies*plies {
			t.Errorf("%s: %d plies", spelled, got.Plies)
		}
	}
}
