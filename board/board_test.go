package board_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ccompress/ccompress/board"
	"github.com/corentings/chess/v2"
)

const kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"

func Example() {
	p := board.Start()
	for _, san := range []string{"f3", "e5", "g4"} {
		m, _ := p.ParseSAN([]byte(san))
		p.Play(m)
	}
	m, _ := p.ParseSAN([]byte("d8h4"))
	fmt.Printf("%s\n", p.AppendSAN(nil, m))
	// Output: Qh4#
}

func position(t testing.TB, fen string) board.Position {
	t.Helper()
	p, err := board.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func perft(p board.Position, depth int, spare []board.Move) (nodes int) {
	moves := p.LegalMoves(spare[:0])
	if depth == 1 {
		return len(moves)
	}
	for _, m := range moves {
		next := p
		next.Play(m)
		nodes += perft(next, depth-1, moves[len(moves):])
	}
	return nodes
}

// perftCases returns rows of FEN, depth and leaf count. The Chess960 counts
// are those of Stockfish's "go perft".
func perftCases(t testing.TB) (rows [][]string) {
	data, err := os.ReadFile("testdata/perft.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
	}
	return rows
}

func TestPerft(t *testing.T) {
	for _, row := range perftCases(t) {
		p := position(t, row[0])
		depth, _ := strconv.Atoi(row[1])
		if got := perft(p, depth, make([]board.Move, 4096)); strconv.Itoa(got) != row[2] {
			t.Errorf("%s: %d nodes at depth %d, want %s", row[0], got, depth, row[2])
		}
	}
}

func TestMovesDoNotAllocate(t *testing.T) {
	p, spare := position(t, kiwipete), make([]board.Move, 4096)
	if n := testing.AllocsPerRun(3, func() { perft(p, 2, spare) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// label names a move for comparison. It drops an underpromotion's check sign,
// which the oracle takes from the promotion to a queen.
func label(uci, san string) string {
	if len(uci) == 5 && uci[4] != 'q' {
		san = strings.TrimRight(san, "+#")
	}
	return uci + " " + san
}

func TestRandomGamesAgreeWithOracle(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		p, oracle := board.Start(), chess.StartingPosition()
		for ply := 0; ply < 250; ply++ {
			var got, want []string
			moves, theirs := p.LegalMoves(nil), oracle.ValidMoves()
			for _, m := range moves {
				got = append(got, label(m.String(), string(p.AppendSAN(nil, m))))
			}
			for _, m := range theirs {
				want = append(want, label(m.String(), chess.AlgebraicNotation{}.Encode(oracle, &m)))
			}
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Fatalf("%s:\n got %v\nwant %v", p.FEN(), got, want)
			}
			if len(moves) == 0 {
				break
			}
			i := r.IntN(len(moves))
			p.Play(moves[i])
			oracle = oracle.Update(&theirs[slices.Index(want, got[i])])
		}
	}
}

// checkNotations checks that the position and its moves survive being written.
func checkNotations(t *testing.T, p board.Position) {
	t.Helper()
	if back := position(t, p.FEN()); back != p {
		t.Fatalf("%s came back as %s", p.FEN(), back.FEN())
	}
	for _, m := range p.LegalMoves(nil) {
		for _, text := range [][]byte{p.AppendSAN(nil, m), m.AppendUCI(nil, true), m.AppendUCI(nil, p.Chess960())} {
			if back, err := p.ParseSAN(text); back != m {
				t.Fatalf("%s: %s is %v (%v), want %v", p.FEN(), text, back, err, m)
			}
		}
	}
}

func TestNotationsRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, row := range perftCases(t) {
		for range 20 {
			p := position(t, row[0])
			for ply := 0; ply < 60 && p.HasMoves(); ply++ {
				checkNotations(t, p)
				moves := p.LegalMoves(nil)
				p.Play(moves[r.IntN(len(moves))])
			}
		}
	}
}

func TestParseSAN(t *testing.T) {
	p := position(t, "r3k3/1P6/8/3pP3/8/5N2/8/RN2K2R w KQq d6 0 1")
	for text, want := range map[string]string{
		"0-0": "O-O", "e1g1": "O-O", "e1h1": "O-O", "Nf3-g5+": "Ng5", "Nxg5": "Ng5", "ed6": "exd6",
		"e5xd6": "exd6", "bxa8Q": "bxa8=Q+", "b7b8n": "b8=N", "b8=B#": "b8=B", "N1d2": "Nbd2", "Pe6": "e6",
	} {
		if m, err := p.ParseSAN([]byte(text)); err != nil || string(p.AppendSAN(nil, m)) != want {
			t.Errorf("%s is %v (%v), want %s", text, m, err, want)
		}
	}
	for text, want := range map[string]error{
		"Nd2": board.ErrAmbiguous, "O-O-O": board.ErrIllegal, "b8": board.ErrIllegal, "d6": board.ErrIllegal,
		"Kg1": board.ErrIllegal, "e6=Q": board.ErrIllegal, "a8a7": board.ErrIllegal,
		"": board.ErrNotation, "N": board.ErrNotation, "b8=K": board.ErrNotation, "N@f3": board.ErrNotation,
	} {
		if _, err := p.ParseSAN([]byte(text)); !errors.Is(err, want) {
			t.Errorf("%q: %v, want %v", text, err, want)
		}
	}
}

func TestParseFEN(t *testing.T) {
	for fen, want := range map[string]string{
		"4k3/8/8/8/8/8/8/4K2R w KQkq e6":       "4k3/8/8/8/8/8/8/4K2R w K - 0 1",
		"4k3/8/8/8/8/8/8/RR2K2R b HB - 3 0":    "4k3/8/8/8/8/8/8/RR2K2R b KB - 3 0",
		"4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1":    "4k3/8/8/K2pP2r/8/8/8/8 w - - 0 1",
		"4k3/8/8/8/8/8/8/8 w":                  "bad FEN: White has 0 kings",
		"4k3/8/8/8/8/8/8/4K2P w":               "bad FEN: a pawn stands on the first or last rank",
		"4k3/8/8/8/8/8/4R3/4K3 w":              "bad FEN: the side not to move is in check",
		"4k3/8/8/8/8/8/8/4K4 w":                "bad FEN: rank 1 has 9 squares",
		"4k3/8/8/8/8/8/4K3 w":                  "bad FEN: want 8 ranks, got 7",
		"4k3/8/8/8/8/8/8/4K3 w - - 0 99999999": `bad FEN: move counter "99999999" is not a number from 0 to 1000000`,
	} {
		p, err := board.ParseFEN(fen)
		got := p.FEN()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", fen, got, want)
		}
	}
}

func FuzzFENAndSAN(f *testing.F) {
	for _, row := range perftCases(f) {
		f.Add(row[0], []byte("O-O"))
		f.Add(row[0], []byte("e2e4"))
	}
	f.Fuzz(func(t *testing.T, fen string, san []byte) {
		p, err := board.ParseFEN(fen)
		if err != nil {
			return
		}
		checkNotations(t, p)
		if m, err := p.ParseSAN(san); err == nil && !slices.Contains(p.LegalMoves(nil), m) {
			t.Fatalf("%q is %v, which is not legal", san, m)
		}
	})
}

func oraclePerft(p *chess.Position, depth int) (nodes int) {
	moves := p.ValidMoves()
	if depth == 1 {
		return len(moves)
	}
	for i := range moves {
		nodes += oraclePerft(p.Update(&moves[i]), depth-1)
	}
	return nodes
}

func BenchmarkPerft(b *testing.B) {
	b.Run("board", func(b *testing.B) {
		p, spare := position(b, kiwipete), make([]board.Move, 4096)
		for b.Loop() {
			perft(p, 3, spare)
		}
	})
	b.Run("corentings", func(b *testing.B) {
		var p chess.Position
		if err := p.UnmarshalText([]byte(kiwipete)); err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			oraclePerft(&p, 3)
		}
	})
}
