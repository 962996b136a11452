package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/ccompress/ccompress/internal/game"
)

const games = `[White "Alpha, Ann"]
[Black "Beta"]
[Result "1-0"]
[WhiteElo "2400"]
[BlackElo "2300"]
[Date "2024.03.09"]
[TimeControl "180+2"]
[ECO "B90"]
[Round "10"]

1. e4 c5 2. Nf3 d6 1-0

[White "beta"]
[Black "Alpha,Ann"]
[Result "0-1"]
[WhiteElo "2299"]
[BlackElo "2500"]
[Date "2024.??.??"]
[TimeControl "60+0"]
[ECO "A04"]
[Round "9"]

1. Nf3 d6 2. e4 c5 3. d4 (3. c3 Nf6) 0-1

[White "Alphabet"]
[Black "` + "\xc9clair" + `"]
[Result "*"]
[WhiteElo "?"]
[BlackElo "2600"]
[Date "????.??.??"]
[TimeControl "-"]
[Round "?"]
[FEN "4k3/8/8/8/r7/n7/1P6/R3K3 w - - 0 1"]

1. bxa3 Kd8 *

[White "Alpha, Ann"]
[Black "Beta"]
[Result "1-0"]
[Date "2023-12-31"]
[TimeControl "40/5400+30:1800+30"]

1.e4 {the same game} c5 2.Nf3 d6 1-0

[Variant "Crazyhouse"]
[TimeControl "15+0"]

1. e4 d5 2. exd5 Qxd5 3. P@e4 *

[Variant "Crazyhouse"]
[TimeControl "600+5"]

1. e4 d5 2. exd5 Qxd5 3. P@c4 *
`

type numberList []int64

func (n *numberList) Add(number int64, _ *game.Game) { *n = append(*n, number) }

func run(s *Search, batches iter.Seq2[game.Batch, error]) (numbers []int64, _ error) {
	for found, err := range Run(context.Background(), s, batches, game.Need{}, func() *numberList { return new(numberList) }) {
		if err != nil {
			return numbers, err
		}
		numbers = append(numbers, *found...)
	}
	return numbers, nil
}

func find(t *testing.T, f Filter, threads int, texts ...string) (numbers []int64) {
	t.Helper()
	s, err := New(f, game.Charset{}, threads)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range texts {
		more, err := run(s, game.Batches(strings.NewReader(text)))
		if err != nil {
			t.Fatal(err)
		}
		numbers = append(numbers, more...)
	}
	return numbers
}

func TestFilters(t *testing.T) {
	list := func(values ...string) []string { return values }
	const sicilian = "rnbqkbnr/pp2pppp/3p4/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R"
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{}, "[1 2 3 4 5 6]"},
		{Filter{Players: list("alpha")}, "[1 2 4]"},
		{Filter{Players: list("ALPHA, ann")}, "[1 2 4]"},
		{Filter{Players: list("Ann")}, "[]"},
		{Filter{Players: list("éclair", "alphabet")}, "[3]"},
		{Filter{White: "Beta"}, "[2]"},
		{Filter{White: "alpha", Black: "beta"}, "[1 4]"},
		{Filter{MinElo: 2300}, "[1]"},
		{Filter{MaxElo: 2700}, "[1 2]"},
		{Filter{MinElo: 2299, MaxElo: 2499}, "[1]"},
		{Filter{Speeds: list("bullet,Blitz")}, "[1 2]"},
		{Filter{Speeds: list("ultrabullet", "rapid")}, "[5 6]"},
		{Filter{Speeds: list("classical")}, "[4]"},
		{Filter{Speeds: list("correspondence")}, "[3]"},
		{Filter{Tags: list("Round>9")}, "[1]"},
		{Filter{Tags: list("Round != 9")}, "[1 3 4 5 6]"},
		{Filter{Tags: list("Round ~ .")}, "[1 2]"},
		{Filter{Tags: list("eco ~ ^B9", "Result = 1-0")}, "[1]"},
		{Filter{Tags: list("ECO < B")}, "[2]"},
		{Filter{Tags: list("Result=1-0")}, "[1 4]"},
		{Filter{Tags: list(`White = "Alpha, Ann"`)}, "[1 4]"},
		{Filter{Tags: list("Date >= 2024-01-01")}, "[1 2]"},
		{Filter{Tags: list("Date >= 2024.3.1")}, "[1]"},
		{Filter{Tags: list("Date < 2024.03.09")}, "[4]"},
		{Filter{Tags: list("Date = 2024")}, "[1 2]"},
		{Filter{Positions: list(sicilian + " w KQkq - 7 40")}, "[1 2 4]"},
		{Filter{Positions: list(sicilian + " w KQkq c6")}, "[1 2 4]"},
		{Filter{Positions: list(sicilian + " b KQkq -")}, "[]"},
		{Filter{Positions: list(sicilian + " w - -")}, "[]"},
		{Filter{Positions: list(sicilian)}, "[1 2 4]"},
		{Filter{Positions: list("4k3/8/8/8/r7/n7/1P6/R3K3 w - -")}, "[3]"},
		{Filter{Pieces: list("8/8/8/2p5/3P4/8/8/8")}, "[2]"},
		{Filter{Pieces: list("8/8/8/8/8/2P5/8/8")}, "[]"}, // in a variation
		{Filter{Material: list("KRPvKR")}, "[3]"},
		{Filter{Material: list("KRvKRP")}, "[]"},
		{Filter{Games: "6-,1,3-4"}, "[1 3 4 6]"},
		{Filter{Unique: true}, "[1 2 3 5 6]"},
		{Filter{Unique: true, Invert: true}, "[4]"},
		{Filter{Unique: true, Games: "2-"}, "[2 3 4 5 6]"},
		{Filter{Players: list("alpha"), Limit: 2}, "[1 2]"},
		{Filter{Players: list("alpha"), Invert: true, Limit: 2}, "[3 5]"},
		{Filter{Games: "1-2", Invert: true}, "[3 4 5 6]"},
	} {
		for _, text := range []string{games, "\ufeff" + strings.ReplaceAll(games, "\n", "\r\n")} {
			if got := fmt.Sprint(find(t, c.filter, 2, text)); got != c.want {
				t.Errorf("%+v: got %s, want %s", c.filter, got, c.want)
			}
		}
	}
}

func TestSpeedBounds(t *testing.T) {
	for control, want := range map[string]string{
		"29": "ultrabullet", "30+0": "bullet", "0+1": "bullet", "120+1": "bullet", "179+0": "bullet", "180": "blitz",
		"300+4": "blitz", "300+5": "rapid", "1499": "rapid", "1500+0": "classical", "1/86400": "correspondence",
		"10+0.1": "ultrabullet", "?": "", "": "", "5 min": "",
		"3 days per move": "correspondence", "90 min + 30 sec per move": "", "G/90+30": "", "*180": "blitz",
	} {
		got := ""
		if speed, ok := speedOf(control); ok {
			got = Speeds[speed]
		}
		if got != want {
			t.Errorf("%q is %q, want %q", control, got, want)
		}
	}
}

func TestRoundsCompareByParts(t *testing.T) {
	var text string
	for _, round := range []string{"1", "1.1", "1.9", "1.10", "2.1", "10", "-"} {
		text += fmt.Sprintf("[Round %q]\n\n1. e4 *\n\n", round)
	}
	for test, want := range map[string]string{
		"Round = 1.1": "[2]", "Round = 1": "[1 2 3 4]", "round > 1.9": "[4 5 6]", "Round <= 2": "[1 2 3 4 5]", "Round != 1": "[5 6 7]", "Round = -": "[7]",
	} {
		if got := fmt.Sprint(find(t, Filter{Tags: []string{test}}, 1, text)); got != want {
			t.Errorf("%s: got %s, want %s", test, got, want)
		}
	}
}

func TestBadFiltersAreNamed(t *testing.T) {
	for name, filters := range map[string][]Filter{
		"player": {{Players: []string{" "}}},
		"tag": {{Tags: []string{"Event"}}, {Tags: []string{"A => 1"}}, {Tags: []string{"A ~ ("}}, {Tags: []string{"Date<2023.02.30"}},
			{Tags: []string{"UTCDate > 01.06.2024"}}, {Tags: []string{"date >= 20240601"}}, {Tags: []string{"WhiteElo >= 2,000"}}},
		"position": {{Positions: []string{"8/8/8/8/8/8/8/8 w - -"}}, {Positions: []string{""}}},
		"pieces":   {{Pieces: []string{"8/8"}}, {Pieces: []string{"8/8/8/8/8/8/8/8K"}}, {Pieces: []string{"8/8/8/8/8/8/8/7X"}}},
		"material": {{Material: []string{"KR"}}, {Material: []string{"KXvK"}}},
		"speed":    {{Speeds: []string{"fast"}}},
		"games":    {{Games: "0"}, {Games: "3-2"}, {Games: "1,,2"}},
		"max-elo":  {{MinElo: 2000, MaxElo: 1999}},
		"sample":   {{Sample: 1.5}},
		"limit":    {{Limit: -1}},
	} {
		for _, f := range filters {
			_, err := New(f, game.Charset{}, 1)
			if bad, ok := errors.AsType[*Error](err); !ok || bad.Filter != name {
				t.Errorf("%+v: got %v, want an error in %s", f, err, name)
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]Numbers{
		"7": {{7, 7}}, "7-": {{7, Open}}, "9-12, 5,1": {{1, 1}, {5, 5}, {9, 12}}, "3-6,1-2,5-,9": {{1, Open}},
		"": nil, "-": nil, "-7": nil, "9-7": nil, "1-0": nil, "1-2-3": nil, "+1": nil, "1,": nil, "1-99999999999999999999": nil,
	} {
		var got Numbers
		if err := got.Add(text); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestInputsRunOn(t *testing.T) {
	for want, f := range map[string]Filter{
		"[1 2 3 5 6]": {Unique: true},
		"[2 8]":       {White: "beta", Limit: 2},
		"[6 7]":       {Games: "6-7"},
	} {
		if got := fmt.Sprint(find(t, f, 1, games, games, games)); got != want {
			t.Errorf("%+v: got %s, want %s", f, got, want)
		}
	}
}

// manyGames fill several batches.
func manyGames(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "[Event \"%0200d\"]\n[White \"%d\"]\n\n1. e4 *\n\n", i, i%4000)
	}
	return b.String()
}

func TestSampleAndItsComplement(t *testing.T) {
	const n = 10_000
	text := manyGames(n)
	for _, f := range []Filter{{Sample: 0.1, Seed: 7}, {Sample: 0.1, Seed: 7, Unique: true}} {
		sample := find(t, f, 1, text)
		if again := find(t, f, 4, text); !slices.Equal(sample, again) {
			t.Errorf("%+v: the sample depends on the threads", f)
		}
		f.Invert = true
		both := slices.Sorted(slices.Values(slices.Concat(sample, find(t, f, 3, text))))
		if all := find(t, Filter{Unique: f.Unique}, 2, text); !slices.Equal(both, all) {
			t.Errorf("%+v: the sample and its complement have %d games of %d", f, len(both), len(all))
		} else if share := float64(len(sample)) / float64(len(all)); share < 0.085 || share > 0.115 {
			t.Errorf("%+v: the share is %v", f, share)
		}
	}
}

// Users split their data by a seed, and expect the same split from a later release.
func TestSampleIsPinned(t *testing.T) {
	for seed, want := range []string{"[3 5 7 9 19]", "[5 8 14 15 17]"} {
		if got := fmt.Sprint(find(t, Filter{Sample: 0.25, Seed: uint64(seed)}, 1, manyGames(20))); got != want {
			t.Errorf("seed %d: got %s, want %s", seed, got, want)
		}
	}
}

func TestReadErrorFollowsTheCompleteGames(t *testing.T) {
	failure := errors.New("the disk failed")
	text := manyGames(6000)
	for limit, wantErr := range map[int64]error{0: failure, 5: nil} { // the last game may be cut off
		s, _ := New(Filter{Limit: limit}, game.Charset{}, 2)
		numbers, err := run(s, game.Batches(io.MultiReader(strings.NewReader(text), iotest.ErrReader(failure))))
		if err != wantErr || int64(len(numbers)) != cmp.Or(limit, 5999) || numbers[len(numbers)-1] != int64(len(numbers)) {
			t.Errorf("limit %d: got %d games and %v", limit, len(numbers), err)
		}
	}
}

// A damagedBatch fails once the batch after it has been searched.
type damagedBatch struct {
	game.Batch
	next <-chan struct{}
}

var errDamaged = errors.New("damaged")

func (b damagedBatch) Read(_ context.Context, _ []int, _ game.Need, _ func(int, *game.Game) bool) error {
	<-b.next
	return errDamaged
}

// A watchedBatch says when its games have been read.
type watchedBatch struct {
	game.Batch
	read func()
}

func (b watchedBatch) Read(ctx context.Context, indexes []int, need game.Need, visit func(int, *game.Game) bool) error {
	defer b.read()
	return b.Batch.Read(ctx, indexes, need, visit)
}

func TestGamesBehindDamageDoNotCount(t *testing.T) {
	batchOf := func(text string) game.Batch {
		for b := range game.Batches(strings.NewReader(text)) {
			return b
		}
		return nil
	}
	read := make(chan struct{})
	s, _ := New(Filter{Unique: true, Limit: 3}, game.Charset{}, 3)
	first, err := run(s, func(yield func(game.Batch, error) bool) {
		_ = yield(batchOf("1. e4 *"), nil) && yield(damagedBatch{batchOf("1. d4 *"), read}, nil) &&
			yield(watchedBatch{batchOf("1. c4 *"), sync.OnceFunc(func() { close(read) })}, nil)
	})
	second, _ := run(s, game.Batches(strings.NewReader("1. e4 *\n1. c4 *\n1. d4 *\n1. b4 *\n")))
	if got := fmt.Sprint(first, second); err != errDamaged || got != "[1] [3 4]" {
		t.Errorf("got %s and %v", got, err)
	}
}

func FuzzFilter(f *testing.F) {
	for _, seed := range []string{"Date >= 2024.03", "A~b", "KRPvKR", "1,5-", "8/8/8/3N4/8/8/8/8", "4k3/8/8/8/8/8/8/4K3 w", "blitz"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		one := []string{text}
		for _, filter := range []Filter{{Players: one}, {Tags: one}, {Positions: one}, {Pieces: one}, {Material: one}, {Speeds: one}, {Games: text}} {
			if _, err := New(filter, game.Charset{}, 1); err != nil {
				continue
			}
			matches := find(t, filter, 1, games)
			filter.Invert = true
			if others := find(t, filter, 1, games); len(matches)+len(others) != 6 {
				t.Errorf("%+v: %v and %v are not all the games", filter, matches, others)
			}
		}
	})
}
