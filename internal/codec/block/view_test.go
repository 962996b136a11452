package block

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ccompress/ccompress/board"
)

func TestParseGame(t *testing.T) {
	g := ParseGame([]byte("Title\n\n[Event \"The \\\"A\\\\B\\\" caf\xe9\"]\n[white \"Player A\"]\n\n" +
		"{first} 1. e4 {a} {b} (1. d4 {c} 1-0) e5 2. Ng1-f3 {d} ½-½\n\n[Event \"Next\"]\n"))
	if got := g.Tag("Event"); got != `The "A\B" café` || g.Tag("White") != "Player A" || len(g.Tags) != 2 {
		t.Errorf("tags %q", g.Tags)
	}
	if got := string(bytes.Join(g.Comments, []byte("|"))); got != "ab||d" {
		t.Errorf("comments %q", got)
	}
	if !slices.Equal(g.SAN(), []string{"e4", "e5", "Nf3"}) || g.Result != "1/2-1/2" || g.Err != nil {
		t.Errorf("moves %v, result %q, error %v", g.SAN(), g.Result, g.Err)
	}
	if !bytes.HasPrefix(g.Text, []byte("[Event")) || !bytes.HasSuffix(g.Text, []byte("½\n\n")) {
		t.Errorf("text %q", g.Text)
	}
}

func TestBadMoveNamesItsPly(t *testing.T) {
	g := ParseGame([]byte("1. e4 e5 2. Ke3 Nc6 0-1"))
	if !errors.Is(g.Err, board.ErrIllegal) || !strings.Contains(g.Err.Error(), "ply 3") || len(g.Moves) != 2 || g.Result != "0-1" {
		t.Errorf("%d moves, result %q, error %v", len(g.Moves), g.Result, g.Err)
	}
}

func TestGameOfTooManyTokensSaysSo(t *testing.T) {
	g := ParseGame([]byte("1. e4 " + strings.Repeat("$1", maxItemLimit) + " e5 *"))
	if !errors.Is(g.Err, errTooLarge) {
		t.Errorf("%d moves, error %v", len(g.Moves), g.Err)
	}
}

func TestSpellings(t *testing.T) {
	const (
		setUp = "[FEN \"r3k3/7P/8/3pP3/8/8/8/RNB1K2R w KQq d6 0 1\"]\n\n"
		want  = "exd6 O-O-O h8=Q Rxh8 O-O Kd7 Nc3 Kxd6 Bf4+"
	)
	for _, movetext := range []string{
		want,
		"ed6 0-0-0 h8Q Rh8 0-0 Kd7 Nc3 Kd6 Bf4",
		"exd6e.p. o-o-o h8(Q)+ Rdxh8 OO K8d7 Nbc3N Kxd6 Bc1f4++",
		"e5:d6 O–O–O h7-h8/Q Rd8×h8 Ke1-g1 Kc8-d7 Nb1–c3 Kd7:d6 Bc1-f4†",
		"e5d6 e8c8 h7h8q d8h8 e1h1 c8d7 b1c3 d7d6 c1f4",
		"Pxd6 O-O-O Ph8=Q Rxh8 O-O Kd7 Nc3 Kxd6 Bf4+",
		"exd6 O-O-O h8=q rxh8 O-O kd7 nc3 kxd6 bf4+",
		"exd6 O-O-O h8=♕ ♜xh8 O-O ♚d7 ♘c3 ♚xd6 ♗f4+",
		"exd6 O-O-O h8=D Txh8 O-O Rd7 Cc3 Rxd6 Ff4+",
		"exd6 O-O-O h8=D Txh8 O-O Rd7 Cc3 Rxd6 Af4+",
		"exd6 O-O-O h8=D Txh8 O-O Kd7 Pc3 Kxd6 Lf4+",
		"exd6 O-O-O h8=H Wxh8 O-O Kd7 Sc3 Kxd6 Gf4+",
		"e:d6 0-0-0 h8Ф Л:h8 0-0 Крd7 Кc3 Кр:d6 Сf4+",
	} {
		text := []byte(setUp + movetext + " *\n\n")
		g := ParseGame(text)
		if got := strings.Join(g.SAN(), " "); got != want {
			t.Errorf("%s: read as %s (%v)", movetext, got, g.Err)
		}
		if got := roundTrip(t, fast(), bytes.Repeat(text, 3), testBlockSize); got.Plies != 3*9 {
			t.Errorf("%s: %d plies", movetext, got.Plies)
		}
	}
}

func TestGames(t *testing.T) {
	text := readFile(t, oddDir, "utf16le.pgn")
	source := iotest.HalfReader(bytes.NewReader(text))
	var whites []string
	plies := 0
	for g, err := range Games(source) {
		if err != nil {
			t.Fatal(err)
		}
		whites, plies = append(whites, g.Tag("White")), plies+len(g.MainLine().Moves)
	}
	if !slices.Equal(whites, []string{"Player A", "Player C", "Player E", "Player G"}) || plies != 226 {
		t.Errorf("%q, %d plies", whites, plies)
	}
}

func TestGamesPassOnATruncatedStream(t *testing.T) {
	var last error
	for _, last = range Games(io.MultiReader(strings.NewReader("1. e4 *"), iotest.ErrReader(io.ErrUnexpectedEOF))) {
	}
	if last != io.ErrUnexpectedEOF {
		t.Errorf("got %v", last)
	}
}
