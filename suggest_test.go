package ccompress_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/ccompress/ccompress"
)

func TestSuggestCodec(t *testing.T) {
	games, err := os.ReadFile("testdata/sample.pgn")
	if err != nil {
		t.Fatal(err)
	}
	games = regexp.MustCompile(`\{[^}]*\}|\[TimeControl.*`).ReplaceAll(games, nil)
	for rating, want := range map[string]ccompress.Codec{"2600": ccompress.Engine, "800": ccompress.Net} {
		rated := regexp.MustCompile(`Elo "\d+`).ReplaceAll(games, []byte(`Elo "`+rating))
		if got := ccompress.SuggestCodec(rated); got != want {
			t.Errorf("players of %s: got %s, want %s", rating, got, want)
		}
	}
}
