package query

import (
	"context"
	"iter"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/ccompress/ccompress/internal/game"
)

// A Search applies a Filter to one input after another, as if they were
// joined: game numbers, duplicates and the limit run on from each to the next.
type Search struct {
	conditions
	charset game.Charset
	threads int
	sample  sample
	invert  bool // all but the sample, which inverts itself

	// The batches use these in their turns.
	games int64
	seen  map[digest]struct{} // nil unless duplicates are dropped
	left  int64               // until the limit

	limit, firstOfInput int64
}

// New returns a Search, or an [Error].
func New(f Filter, charset game.Charset, threads int) (*Search, error) {
	c, err := f.compile()
	if err != nil {
		return nil, err
	}
	s := &Search{conditions: c, charset: charset, threads: threads, sample: newSample(f), limit: f.Limit}
	s.invert = f.Invert && f.Sample == 0
	if f.Unique {
		s.seen = map[digest]struct{}{}
	}
	if s.limit == 0 {
		s.limit = math.MaxInt64
	}
	s.left = s.limit
	return s, nil
}

// Games returns the number of games so far. It is for between runs.
func (s *Search) Games() int64 { return s.games }

// FirstOfInput returns the number of the first game of the latest run.
func (s *Search) FirstOfInput() int64 { return s.firstOfInput }

// Finished reports whether no later input can hold a match.
func (s *Search) Finished() bool { return s.finishedAt(s.games, s.left) }

func (s *Search) finishedAt(games, left int64) bool {
	return left == 0 || !s.invert && s.numbers.endBy(games)
}

// A Collector takes the matches of one batch, on the thread that found them.
type Collector interface {
	// Add may use g until it returns. With an empty Need, g is nil.
	Add(number int64, g *game.Game)
}

// Rows are a Collector that writes its matches, in its turn.
type Rows interface {
	Collector
	// Flush writes the rows, which may not be used again.
	Flush() error
}

// Run searches one input, and yields in order a Collector for each batch that
// has matches. An error is the last thing it yields. The next run goes on from
// the last batch that it yielded or passed over, however far the threads had got.
func Run[C Collector](ctx context.Context, s *Search, batches iter.Seq2[game.Batch, error], need game.Need, newCollector func() C) iter.Seq2[C, error] {
	type result struct {
		collector C
		*task
	}
	return func(yield func(C, error) bool) {
		s.firstOfInput = s.games + 1
		var workers errgroup.Group
		workers.SetLimit(s.threads)
		ctx, cancel := context.WithCancel(ctx)
		var queue []result
		defer func() {
			cancel()
			workers.Wait()
			for _, r := range queue {
				r.undo()
			}
		}()

		// deliver hands over the oldest results, until so many are left.
		deliver := func(left int) bool {
			for len(queue) > left {
				r := queue[0]
				if <-r.done; r.err != nil {
					yield(*new(C), r.err)
					return false
				}
				if queue = slices.Delete(queue, 0, 1); r.matches > 0 && !yield(r.collector, nil) || r.last {
					return false
				}
			}
			return true
		}
		var previous *task
		for batch, err := range batches {
			if err == nil {
				err = context.Cause(ctx)
			}
			if err != nil {
				if deliver(0) {
					yield(*new(C), err)
				}
				return
			}
			r := result{newCollector(), s.newTask(ctx, batch, previous)}
			queue, previous = append(queue, r), r.task
			workers.Go(func() error { r.run(need, r.collector); return nil })
			// Some batches beyond one a thread keep the threads busy behind a slow one.
			if !deliver(s.threads + s.threads/2) {
				return
			}
		}
		deliver(0)
	}
}
