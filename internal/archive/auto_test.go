package archive

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ccompress/ccompress/internal/fakeengine"
)

// withTags gives each of a hundred long games the tags.
func withTags(tags string) string {
	var b strings.Builder
	for _, game := range randomGames(100, 100) {
		b.WriteString(tags + game)
	}
	return b.String()
}

func rated(rating int64, timeControl string) string {
	return fmt.Sprintf("[WhiteElo \"%d\"]\n[BlackElo \"%[1]d\"]\n[TimeControl %q]\n", rating, timeControl)
}

func TestChoose(t *testing.T) {
	masters := withTags(rated(2500, "40/7200"))
	n := 0
	commented := regexp.MustCompile(`[a-h][1-8] `).ReplaceAllStringFunc(masters, func(move string) string {
		n++
		return fmt.Sprintf("%s{%d %d} ", move, n*7919%100_000, n*104729%100_000)
	})
	for name, test := range map[string]struct {
		text string
		want Codec
	}{
		"masters":         {masters, Engine},
		"CR line ends":    {strings.ReplaceAll(masters, "\n", "\r"), Engine},
		"at the limit":    {masters + strings.Repeat(" ", maxAutoEngineSize-len(masters)), Engine},
		"over the limit":  {masters + strings.Repeat(" ", maxAutoEngineSize+1-len(masters)), Net},
		"amateurs' blitz": {withTags(rated(1200, "180+0")), Net},
		"mostly comments": {commented, Net},
		"one short game":  {"1. e4 e5 2. Nf3 *", Net},
		"no games":        {strings.Repeat("Dear reader,\n", 1000), Net},
		"empty":           {"", Net},
	} {
		if got := Choose([]byte(test.text)); got.Codec != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAutoGivesBackTheText(t *testing.T) {
	engines := fakeEngines(t, fakeengine.Normal)
	masters := withTags(rated(2500, "40/7200"))
	for text, want := range map[string]Codec{masters: Engine, masters + strings.Repeat("\n", maxAutoEngineSize): Net} {
		choice, whole, err := Auto(t.Context(), iotest.HalfReader(strings.NewReader(text)), engines)
		check(t, err)
		if got, err := io.ReadAll(whole); err != nil || string(got) != text || choice.Codec != want {
			t.Errorf("%d bytes: chose %v and gave %d, %v", len(text), choice, len(got), err)
		}
	}
}

func FuzzChoose(f *testing.F) {
	f.Add([]byte(rated(1<<40, "/") + randomGames(1, 40)[0]))
	f.Fuzz(func(t *testing.T, text []byte) {
		if gain := engineGain(text); gain < 0 || gain > 200 {
			t.Errorf("the gain is %d thousandths", gain)
		}
	})
}
