package engine

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/fakeengine"
)

func TestMain(m *testing.M) {
	fakeengine.Intercept()
	interceptHost()
	os.Exit(m.Run())
}

func fake(t testing.TB, b fakeengine.Behaviour) string {
	t.Helper()
	path, err := fakeengine.Install(t.TempDir(), b)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// installed returns the path of a real engine, or skips the test.
func installed(t testing.TB, name string) string {
	t.Helper()
	for _, place := range []string{name, filepath.Join("/usr/games", name)} {
		if path, err := exec.LookPath(place); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed", name)
	return ""
}

func open(t testing.TB, path string, processes int) *Pool {
	t.Helper()
	pool, err := Open(context.Background(), path, processes, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

func acquire(t testing.TB, pool *Pool) *Engine {
	t.Helper()
	e, err := pool.Acquire(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func parse(t testing.TB, fen string) board.Position {
	t.Helper()
	pos, err := board.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return pos
}

// scoreAll returns the score of each legal move, by its SAN.
func scoreAll(t *testing.T, e *Engine, fen string, depth int) map[string]Score {
	t.Helper()
	pos := parse(t, fen)
	moves := pos.LegalMoves(nil)
	out := make([]Score, len(moves))
	if err := e.Score(&pos, moves, depth, out); err != nil {
		t.Fatal(err)
	}
	scores := map[string]Score{}
	for i, m := range moves {
		scores[string(pos.AppendSAN(nil, m))] = out[i]
	}
	return scores
}

// scoreRandomGame asks about some moves of each position of a game.
func scoreRandomGame(e *Engine, fen string, plies, depth int) (all []Score, err error) {
	pos, err := board.ParseFEN(fen)
	random := rand.New(rand.NewPCG(5, 6))
	for ply := 0; ply < plies && err == nil && CanScore(&pos); ply++ {
		moves := pos.LegalMoves(nil)
		if len(moves) == 0 {
			break
		}
		random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		out := make([]Score, 1+random.IntN(min(len(moves), 8)))
		err = e.Score(&pos, moves[:len(out)], depth, out)
		all = append(all, out...)
		pos.Play(moves[0])
	}
	return all, err
}

const (
	startFEN    = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
	chess960FEN = "1rk2r2/pppppppp/8/8/8/8/PPPPPPPP/1RK2R2 w FBfb - 0 1"
)

func TestRealEngines(t *testing.T) {
	fingerprints := map[uint64]string{}
	for _, name := range []string{"stockfish", "fairy-stockfish", "ethereal-chess"} {
		t.Run(name, func(t *testing.T) {
			pool := open(t, installed(t, name), 2)
			id := pool.Identity()
			t.Logf("%v, knight %d", id, id.Knight)
			if other, ok := fingerprints[id.Fingerprint]; ok {
				t.Errorf("has the fingerprint of %s", other)
			}
			fingerprints[id.Fingerprint] = name
			if id.Knight < 200 || id.Knight > 1000 || id.Options.Hash > 2 {
				t.Errorf("knight is %d and hash %d MiB", id.Knight, id.Options.Hash)
			}
			e, other := acquire(t, pool), acquire(t, pool)
			testKnowsChess(t, e)
			testRepeats(t, e, other)
		})
	}
}

func testKnowsChess(t *testing.T, e *Engine) {
	for _, test := range []struct {
		fen, move string
		low, high Score
	}{
		{"6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1", "Ra8#", Mate - 1, Mate - 1},
		{"6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1", "O-O-O", -300, MaxCentipawns},
		{"1r4k1/8/8/8/8/8/5PPP/3R2K1 w - - 0 1", "Rd8+", -Mate, -100},
		{"8/1P4k1/8/8/8/8/6K1/8 w - - 0 1", "b8=Q", 500, Mate},
		{"4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "exd6", -100, Mate},
		{chess960FEN, "O-O-O", -300, 300},
		{chess960FEN, "O-O", -300, 300},
	} {
		if got := scoreAll(t, e, test.fen, 3)[test.move]; got < test.low || got > test.high {
			t.Errorf("%s in %s scores %d, want %d to %d", test.move, test.fen, got, test.low, test.high)
		}
	}
}

// testRepeats checks that engines with different pasts agree after NewGame.
func testRepeats(t *testing.T, e, other *Engine) {
	for _, fen := range []string{startFEN, chess960FEN} {
		e.NewGame()
		other.NewGame()
		want, err := scoreRandomGame(e, fen, 40, 2)
		if err != nil {
			t.Fatal(err)
		}
		got, err := scoreRandomGame(other, fen, 40, 2)
		if err != nil || !slices.Equal(got, want) || slices.Contains(got, Unscored) {
			t.Errorf("scores from %s are %v (%v), and were %v", fen, got, err, want)
		}
	}
}

func TestNewGameForgets(t *testing.T) {
	e := acquire(t, open(t, fake(t, fakeengine.Normal), 1))
	first, _ := scoreRandomGame(e, startFEN, 5, 1)
	second, _ := scoreRandomGame(e, startFEN, 5, 1)
	e.NewGame()
	third, err := scoreRandomGame(e, startFEN, 5, 1)
	if err != nil || slices.Equal(first, second) || !slices.Equal(first, third) {
		t.Errorf("scores are %v, then %v, and after NewGame %v (%v)", first, second, third, err)
	}
}

func TestFingerprintFollowsScoresAlone(t *testing.T) {
	normal := open(t, fake(t, fakeengine.Normal), 1).Identity()
	if verbose := open(t, fake(t, fakeengine.Verbose), 3).Identity(); verbose != normal {
		t.Errorf("the same scores give the identities %+v and %+v", normal, verbose)
	}
	if other := open(t, fake(t, fakeengine.OtherRelease), 1).Identity(); other.Fingerprint == normal.Fingerprint {
		t.Errorf("%v and %v have one fingerprint", normal, other)
	}
	if normal.Name != "Fake 1" || normal.Options.Hash != 1 || normal.Knight < 250 || normal.Knight > 400 {
		t.Errorf("identity is %#v", normal)
	}
}

func TestLimitedEngineLeavesMovesUnscored(t *testing.T) {
	e := acquire(t, open(t, fake(t, fakeengine.Limited), 1))
	for fen, want := range map[string]int{startFEN: 3, chess960FEN: 0} {
		scored := 0
		for _, score := range scoreAll(t, e, fen, 1) {
			if score != Unscored {
				scored++
			}
		}
		if scored != want {
			t.Errorf("%d moves scored in %s, want %d", scored, fen, want)
		}
	}
	if _, err := scoreRandomGame(e, startFEN, 10, 1); err != nil {
		t.Errorf("asking about a few moves: %v", err)
	}
}

func TestCanScore(t *testing.T) {
	for fen, want := range map[string]bool{
		startFEN:                                  true,
		chess960FEN:                               true,
		"4k3/8/8/8/8/8/8/4K3 w - - 99 1":          true,
		"4k3/8/8/8/8/8/8/4K3 w - - 100 1":         false,
		"4k3/8/8/8/8/NN6/NNNNNNNN/4K3 w - - 0 1":  true,
		"4k3/8/8/8/8/NNN5/NNNNNNNN/4K3 w - - 0 1": false,
		"4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1":   false,
		"3qkq2/pppppppp/8/8/8/8/8/4K3 w - - 0 1":  false,
		"qqqqk3/8/8/8/8/8/8/1QQQ1K2 w - - 0 1":    false,
		"4k3/8/8/8/1b2r3/8/8/4K3 w - - 0 1":       true,
		"4k3/8/8/8/1b2r3/5n2/8/4K3 w - - 0 1":     false,
	} {
		if pos := parse(t, fen); CanScore(&pos) != want {
			t.Errorf("CanScore(%s) = %t", fen, !want)
		}
	}
	if CanScore(new(board.Position)) {
		t.Error("CanScore accepts an empty board")
	}
}

func TestScoreRefusesBadQuestions(t *testing.T) {
	e := acquire(t, open(t, fake(t, fakeengine.Normal), 1))
	for _, test := range []struct {
		fen         string
		depth, room int
		want        string
	}{
		{startFEN, 0, 50, "depth 0"},
		{startFEN, MaxDepth + 1, 50, "depth 21"},
		{startFEN, 1, 19, "no room"},
		{"4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1", 1, 50, "cannot be sent"},
	} {
		pos := parse(t, test.fen)
		err := e.Score(&pos, pos.LegalMoves(nil), test.depth, make([]Score, test.room))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("error is %v, want %q", err, test.want)
		}
	}
	if _, err := scoreRandomGame(e, startFEN, 2, 1); err != nil {
		t.Errorf("after the refusals: %v", err)
	}
}

func TestScoreDoesNotAllocate(t *testing.T) {
	e := acquire(t, open(t, fake(t, fakeengine.Normal), 1))
	pos := board.Start()
	moves, out := pos.LegalMoves(nil), make([]Score, 20)
	allocations := testing.AllocsPerRun(20, func() {
		if err := e.Score(&pos, moves, 1, out); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations a search", allocations)
	}
}

func BenchmarkScore(b *testing.B) {
	e := acquire(b, open(b, installed(b, "stockfish"), 1))
	random := rand.New(rand.NewPCG(7, 8))
	var moves []board.Move
	out := make([]Score, 10)
	pos := board.Start()
	for b.Loop() {
		if moves = pos.LegalMoves(moves[:0]); len(moves) == 0 || pos.MoveNumber() > 40 {
			pos = board.Start()
			moves = pos.LegalMoves(moves[:0])
			e.NewGame()
		}
		random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		moves = moves[:min(len(moves), len(out))]
		if err := e.Score(&pos, moves, 1, out); err != nil {
			b.Fatal(err)
		}
		pos.Play(moves[slices.Index(out, slices.Max(out[:len(moves)]))])
	}
}
