package main

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/ccompress/ccompress"
)

func TestClockIn(t *testing.T) {
	const bad = -2
	for comment, want := range map[string]time.Duration{
		" [%clk 1:02:03] ":              time.Hour + 2*time.Minute + 3*time.Second,
		"[%eval 0.3][%clk 00:00:09.95]": 9950 * time.Millisecond,
		"[%clk 90:00]":                  90 * time.Minute,
		"[%emt 0:00:01] good move":      ccompress.NoClock,
		"[%clk]":                        bad,
		"[%clk 1::3]":                   bad,
		"[%clk -0:00:01]":               bad,
		"[%clk 1:2:3:4]":                bad,
		"[%clk 99999999999:00:00]":      bad,
	} {
		if got, err := clockIn([]byte(comment)); (err != nil) != (want == bad) || err == nil && got != want {
			t.Errorf("%q gives %v, %v; want %v", comment, got, err, want)
		}
	}
}

func TestMovesAreNeverDroppedSilently(t *testing.T) {
	for text, want := range map[string]string{
		"1. e4 { open e5 2. Nf3 1-0":    "ply 2: a comment is never closed",
		"1. e4 (1. d4 d5 e5 2. Nf3 1-0": "ply 2: a variation is never closed",
		"1. e4 e5 2. xyz Nc6 *":         `ply 3, "xyz": not a move`,
		"1. e4 e4 2. xyz *":             `ply 2, "e4": illegal move`,
	} {
		var got error
		for _, got = range readMovetext(strings.NewReader(text), true) {
			break
		}
		if got == nil || got.Error() != want {
			t.Errorf("%q: got %v, want %s", text, got, want)
		}
	}
}

// FuzzMovetext checks that what "game -d" prints is read back as the same game.
func FuzzMovetext(f *testing.F) {
	f.Add("1. e4 {[%clk 0:03:00]} e5 (1... c5) 2. Nf3 $1 {[%clk 0:02:59.5]} 1-0")
	f.Add("[FEN \"4k3/8/8/8/8/8/8/4K2R b K - 3 9\"]\n\n9... Kd7 10. 0-0 -- *")
	f.Add("[Result \"0-1\"]\n\n1. d4\n\n[Event \"?\"]\n\ne4 e5 1/2-1/2")
	fast := ccompress.WithCodec(ccompress.Fast)
	f.Fuzz(func(t *testing.T, text string) {
		for game, err := range readMovetext(strings.NewReader(text), true) {
			blob, encodeErr := ccompress.EncodeGame(game, fast)
			if err != nil || encodeErr != nil {
				continue
			}
			decoded, err := ccompress.DecodeGame(blob)
			if err != nil {
				t.Fatal(err)
			}
			printed := formatMovetext(decoded)
			var again []ccompress.Game
			for g, err := range readMovetext(strings.NewReader(printed), true) {
				if again = append(again, g); err != nil {
					t.Fatalf("%q: %v", printed, err)
				}
			}
			if printed != "" && !reflect.DeepEqual(again, []ccompress.Game{game}) {
				t.Errorf("%v is printed as %q, which reads as %v", game, printed, again)
			}
		}
	})
}
