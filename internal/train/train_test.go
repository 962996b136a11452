package train

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/policy"
)

func sampleCorpus(t *testing.T) *Corpus {
	data, err := os.ReadFile("../../testdata/sample.pgn")
	if err != nil {
		t.Fatal(err)
	}
	var corpus Corpus
	if games, err := corpus.Read(bytes.NewReader(data)); err != nil || games < 30 {
		t.Fatalf("%d games, %v", games, err)
	}
	return &corpus
}

func options(t *testing.T, parts ...string) Options {
	return Options{
		Parts: parts, Base: policy.Format1(), Scratch: true, Epochs: 6, Seed: 1, Threads: 2,
		EnginePlies: 800, Cache: t.TempDir(), Checkpoint: filepath.Join(t.TempDir(), "checkpoint"),
		Progress: func(string, int, int) {}, Report: func(string, []Loss) {},
	}
}

func train(t *testing.T, corpus *Corpus, o Options) *policy.Model {
	t.Helper()
	data, err := Train(t.Context(), corpus, o)
	if err != nil {
		t.Fatal(err)
	}
	model, err := policy.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func bitsPerPly(task task, m *policy.Model, games []*game) float64 {
	task.tables = nil
	return newTrainer(task, m.Aligned(), games, 1, 0, false).evaluate(games, 1)[0].PerPly()
}

// Moves drawn evenly would cost about 4.7 bits.
func TestLearnsFromScratch(t *testing.T) {
	corpus := sampleCorpus(t)
	o := options(t, Fast, Net)
	o.Epochs = 12
	model := train(t, corpus, o)
	training, _ := corpus.split(o.Seed)
	for _, task := range []task{fastTask, netTask} {
		if got := bitsPerPly(task, model, training); got > 4.1 {
			t.Errorf("%s takes %.2f bits a ply on its training games", task.name, got)
		}
	}
	if !bytes.Equal(model.Stored[policy.RescorerInput], policy.Format1().Stored[policy.RescorerInput]) {
		t.Error("a part that was not asked for has changed")
	}
}

func TestResumingChangesNothing(t *testing.T) {
	corpus := sampleCorpus(t)
	whole, o := options(t, Fast, Net), options(t, Fast, Net)
	whole.Epochs, o.Epochs = 2, 2
	want := train(t, corpus, whole)

	ctx, cancel := context.WithCancel(t.Context())
	o.Progress = func(task string, done, _ int) {
		if task == Net && done == 2 {
			cancel()
		}
	}
	if _, err := Train(ctx, corpus, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it cancelled", err)
	}
	other := o
	other.Seed++
	if _, err := Train(t.Context(), corpus, other); !errors.Is(err, ErrOtherJob) {
		t.Errorf("another seed took the checkpoint: %v", err)
	}
	o.Progress = func(task string, done, _ int) {
		if task != Net || done < 2 {
			t.Errorf("step %d of %s was done again", done, task)
		}
	}
	if got := train(t, corpus, o); !bytes.Equal(policy.Encode(&got.Stored, got.Book), policy.Encode(&want.Stored, want.Book)) {
		t.Error("the resumed run gives another model")
	}
}

func TestBookKeepsMovesThatTheNetFindsUnlikely(t *testing.T) {
	var corpus Corpus
	var pgn []byte
	for _, reply := range []string{"a5", "b5", "c5", "d5", "e5", "f5", "g5", "h5"} {
		pgn = append(pgn, "[Event \"?\"]\n\n1. Na3 h6 2. Rb1 "+reply+" *\n\n"...)
	}
	if _, err := corpus.Read(bytes.NewReader(pgn)); err != nil {
		t.Fatal(err)
	}
	book := train(t, &corpus, options(t, Book)).Book
	g := corpus.games[0]
	var s sample
	s.walk(g, g.past, 0, 1, func() {
		got := book.Find(nil, &s.position, &s.past, len(s.moves))
		if kept := len(got) == 1 && got[0].Move == s.played && got[0].Count >= 6; kept != (s.ply < 3) {
			t.Errorf("ply %d: the book has %v", s.ply, got)
		}
	})
}

func TestEnginePartLearnsAndCachesScores(t *testing.T) {
	path, err := engine.Find("")
	if err != nil {
		t.Skip(err)
	}
	corpus, o := sampleCorpus(t), options(t, Engine)
	if o.Pool, err = engine.Open(t.Context(), path, 2, engine.Options{}); err != nil {
		t.Fatal(err)
	}
	defer o.Pool.Close()
	o.Epochs = 30
	first := train(t, corpus, o)
	scored := slices.DeleteFunc(slices.Clone(corpus.games), func(g *game) bool { return g.scores == nil })
	knight := o.Pool.Identity().Knight
	if net, rescored := bitsPerPly(netTask, first, scored), bitsPerPly(rescorerTask(knight), first, scored); rescored > net-0.02 {
		t.Errorf("%.3f bits a ply with the engine, %.3f without", rescored, net)
	}
	if scoresOnly := bitsPerPly(scoresOnlyTask(knight), first, scored); scoresOnly > 4.4 {
		t.Errorf("%.3f bits a ply from the scores alone", scoresOnly)
	}

	// With the engine gone, only the cache can serve.
	o.Pool.Close()
	o.Checkpoint += "2"
	if second := train(t, sampleCorpus(t), o); !bytes.Equal(second.Stored[policy.RescorerInput], first.Stored[policy.RescorerInput]) {
		t.Error("cached scores give another model")
	}
}

func FuzzCache(f *testing.F) {
	whole := record(&game{id: 7, scores: [][]engine.Score{{1, -300}, nil}})
	f.Add(append(whole, whole[:11]...))
	f.Fuzz(func(t *testing.T, data []byte) {
		known, intact := readRecords(data)
		again, all := readRecords(data[:intact])
		if all != intact || len(again) != len(known) || bytes.HasPrefix(data, whole) && len(known) == 0 {
			t.Fatalf("%d games in %d bytes, then %d in %d", len(known), intact, len(again), all)
		}
	})
}
