package game

import (
	"io"
	"iter"
	"os"
	"strings"
	"testing"
)

const testdata = "../../testdata/"

func readFile(tb testing.TB, name string) []byte {
	tb.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func parse(text string) *Game {
	g := new(Game)
	new(Parser).Parse(g, []byte(text), Everything)
	return g
}

// summary is a game on one line: its Event, moves, result and error.
func summary(g *Game) string {
	words := g.SAN()
	if event := g.Tag("Event"); event != nil {
		words = append([]string{string(event) + ":"}, words...)
	}
	if g.Result != "" {
		words = append(words, g.Result)
	}
	if g.Err != nil {
		words = append(words, "("+g.Err.Error()+")")
	}
	return strings.Join(words, " ")
}

// summaries has a line for each game that read finds in text.
func summaries(tb testing.TB, read func(io.Reader, Parts) iter.Seq2[*Game, error], text string) (lines []string) {
	tb.Helper()
	for g, err := range read(strings.NewReader(text), Everything) {
		if err != nil {
			tb.Fatal(err)
		}
		lines = append(lines, summary(g))
	}
	return lines
}
