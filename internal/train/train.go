// Package train makes the weights of package policy from games. It works in
// floating point, so its results repeat only for the same games, options,
// thread count and kind of processor; the models that it makes are exact
// everywhere.
package train

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/policy"
)

// The parts of a model, in the order in which they build on each other.
const (
	Fast   = "fast"
	Net    = "net"
	Book   = "book"
	Engine = "engine"
)

// Parts lists the parts of a model.
var Parts = []string{Fast, Net, Book, Engine}

// Options say what to train, and how.
type Options struct {
	Parts   []string
	Base    *policy.Model // gives the other parts, and the weights to start from
	Scratch bool          // start from random weights instead
	Epochs  float64
	Seed    uint64
	Threads int

	Pool        *engine.Pool // for the engine part
	EnginePlies int          // how many plies to ask the engine about
	Cache       string       // a folder that keeps the engine's scores

	Checkpoint string // a file from which an interrupted run goes on
	Progress   func(task string, done, total int)
	Report     func(model string, losses []Loss) // on the games held back, by file
}

// A run is the work of one call of Train.
type run struct {
	Options
	corpus   *Corpus
	weights  *policy.Weights
	book     policy.Book
	position checkpoint
	saved    time.Time
}

// Train returns a model file. The caller removes the checkpoint once the model
// is safe.
func Train(ctx context.Context, corpus *Corpus, options Options) ([]byte, error) {
	if len(corpus.games) < 2 {
		return nil, errors.New("training needs at least two games with moves")
	}
	r := &run{Options: options, corpus: corpus, weights: options.Base.Stored.Clone(), book: options.Base.Book, saved: time.Now()}
	if err := r.resume(); err != nil {
		return nil, err
	}
	studied, held := corpus.split(r.Seed)
	for _, part := range Parts {
		if !slices.Contains(r.Parts, part) {
			continue
		}
		var err error
		switch part {
		case Fast:
			err = r.teach(ctx, fastCourse, studied, held)
		case Net:
			err = r.teach(ctx, netCourse, studied, held)
		case Book:
			err = r.writeBook(ctx, studied, held)
		case Engine:
			err = r.teachJudges(ctx, slices.Concat(held, studied))
		}
		if err != nil {
			return nil, fmt.Errorf("training %s: %w", part, err)
		}
	}
	return policy.Encode(r.weights, r.book), nil
}

// tuningPace slows the learning when it starts from trained weights, so that a
// few games do not wipe out what many taught.
const tuningPace = 0.15

func (r *run) teach(ctx context.Context, c course, studied, held []*game) error {
	if slices.Contains(r.position.Done, c.name) {
		return nil
	}
	resumed, pace := r.position.Step > 0, float32(1)
	t := newTrainer(c, r.weights, studied, r.Threads, r.Seed, r.Scratch && !resumed)
	if resumed {
		if err := t.restore(&r.position.States); err != nil {
			return err
		}
	}
	if !r.Scratch {
		pace = tuningPace
		if !resumed {
			r.Report(c.name+", before", t.measure(held, r.corpus.files))
		}
	}
	r.position.States = t.states
	for steps := t.steps(r.Epochs); r.position.Step < steps; r.position.Step++ {
		r.Progress(c.name, r.position.Step, steps)
		if ctx.Err() != nil || time.Since(r.saved) > time.Minute {
			if err := errors.Join(r.save(), context.Cause(ctx)); err != nil {
				return err
			}
		}
		t.step(r.position.Step, steps, pace)
	}
	r.Report(c.name, t.measure(held, r.corpus.files))
	r.position = checkpoint{Done: append(r.position.Done, c.name)}
	return r.save()
}
