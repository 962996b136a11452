package engine

import (
	"bytes"
	"strings"
	"testing"

	"github.com/ccompress/ccompress/internal/container"
)

var infoTests = []struct {
	line  string
	rank  int // 0: ignored, -1: malformed
	score Score
	move  string
}{
	{"depth 1 seldepth 1 multipv 2 score cp -4 nodes 3 time 2 pv a2a3 e7e5", 2, -4, "a2a3"},
	{"score cp +5 wdl 1 2 997 pv a7a8q", 1, 5, "a7a8q"},
	{"pv e2e4\tmultipv 3   score cp 0", 3, 0, "e2e4"},
	{"score mate 2 pv e2e4", 1, Mate - 2, "e2e4"},
	{"score mate -3 pv e2e4", 1, -Mate + 3, "e2e4"},
	{"score mate 99999999999 pv e2e4", 1, Mate - maxMateDistance, "e2e4"},
	{"score cp -99999999999999999999 pv e2e4", 1, -MaxCentipawns, "e2e4"},
	{"score cp 1 pv e2e4 string score cp 2", 1, 1, "e2e4"},
	{line: ""},
	{line: "depth 0 score mate 0"},
	{line: "score cp 3 pv"},
	{line: "depth 3 pv e2e4"},
	{line: "score cp 3 lowerbound pv e2e4"},
	{line: "pv e2e4 score cp 3 upperbound"},
	{line: "string score cp 3 pv e2e4"},
	{line: "currmove e2e4 currmovenumber 1"},
	{line: "score cp 1.5 pv e2e4", rank: -1},
	{line: "score cp - pv e2e4", rank: -1},
	{line: "score pawns 1 pv e2e4", rank: -1},
	{line: "multipv 0 score cp 1 pv e2e4", rank: -1},
	{line: "multipv 257 score cp 1 pv e2e4", rank: -1},
}

func TestParseInfo(t *testing.T) {
	for _, test := range infoTests {
		got, ok, err := parseInfo(words(test.line), false)
		want := variation{depth: got.depth, rank: test.rank, score: test.score, move: newMoveText([]byte(test.move))}
		if ok != (test.rank > 0) || (err != nil) != (test.rank < 0) || ok && got != want {
			t.Errorf("%q gives %v, %t, %v; want %v", test.line, got, ok, err, want)
		}
	}
}

func TestParseOption(t *testing.T) {
	name, o := parseOption(words(" name Skill  LEVEL type spin default 20 min -20 max 21"))
	if name != "skill level" || o != (option{-20, 21}) {
		t.Errorf("got %q with %+v", name, o)
	}
}

func TestWordsEndAtAnyWhiteSpace(t *testing.T) {
	for length := 1; length < 20; length++ {
		for b := range 256 {
			word := strings.Repeat("\xa0!x", 7)[:length]
			w, want := words(word+string([]byte{byte(b)})+" and some more"), word
			if b > ' ' {
				want += string([]byte{byte(b)})
			}
			if got := string(w.next()); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	}
}

func FuzzLine(f *testing.F) {
	for _, test := range infoTests {
		f.Add([]byte(test.line))
	}
	f.Add([]byte("name Hash type spin default 16 min 1 max 33554432"))
	f.Add(bytes.Repeat([]byte("long name "), 20))
	f.Fuzz(func(t *testing.T, line []byte) {
		v, ok, err := parseInfo(line, len(line)%2 == 0)
		if ok && (err != nil || v.rank < 1 || v.rank > maxMultiPV || v.score < -Mate || v.score > Mate) {
			t.Errorf("accepted as %+v, %v", v, err)
		}
		if name, _ := parseOption(line); strings.ContainsAny(name, "\r\n") {
			t.Errorf("option is named %q", name)
		}
		name := printable(line, maxName)
		if len(name) > container.MaxEngineName || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Errorf("engine is named %q", name)
		}
	})
}
