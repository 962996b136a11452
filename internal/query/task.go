package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/ccompress/ccompress/internal/game"
)

// A task is the search of one batch. It names games by their indexes there.
type task struct {
	*Search
	ctx   context.Context
	batch game.Batch
	first int64 // the number of the batch's first game
	count int   // of its games

	// Two short steps need what all earlier batches have found.
	numbering, choosing turn

	done    chan struct{} // closed when the rest is set
	matches int
	added   []digest // to seen
	last    bool     // no later batch can hold a match
	err     error
}

// A turn runs a step of a task after the same step of the task before.
type turn struct{ ready, passed chan struct{} }

func (t turn) next() turn { return turn{t.passed, make(chan struct{})} }

func (t turn) take(step func()) {
	if t.ready != nil {
		<-t.ready
	}
	step()
	close(t.passed)
}

func (s *Search) newTask(ctx context.Context, batch game.Batch, previous *task) *task {
	if previous == nil {
		previous = new(task)
	}
	return &task{
		Search: s, ctx: ctx, batch: batch,
		numbering: previous.numbering.next(), choosing: previous.choosing.next(), done: make(chan struct{}),
	}
}

func (t *task) run(need game.Need, to Collector) {
	defer close(t.done)
	defer t.batch.Close()
	t.count = t.batch.Len()
	t.numbering.take(func() {
		t.first = t.games + 1
		t.games += int64(t.count)
	})
	indexes := t.numbers.indexes(t.first, t.count)
	if t.seen == nil {
		indexes = t.sample.filter(t.first, indexes)
	}
	indexes, digests := t.test(indexes)
	t.choosing.take(func() { indexes = t.choose(indexes, digests) })

	t.matches = len(indexes)
	t.read(indexes, need, func(i int, g *game.Game) bool {
		to.Add(t.first+int64(i), g)
		return true
	})
}

// undo takes a task whose matches nobody got out of the Search. No task may be running.
func (t *task) undo() {
	t.games -= int64(t.count)
	t.left += int64(t.matches)
	for _, d := range t.added {
		delete(t.seen, d)
	}
}

// read visits games until told to stop. After an error it does nothing.
func (t *task) read(indexes []int, need game.Need, visit func(int, *game.Game) bool) {
	switch {
	case t.err != nil || len(indexes) == 0:
	case need.IsEmpty():
		for _, i := range indexes {
			visit(i, nil)
		}
	default:
		t.err = t.batch.Read(t.ctx, indexes, need, visit)
	}
}

// test returns the games that meet the conditions, and their digests if
// duplicates are dropped.
func (t *task) test(indexes []int) (passed []int, digests []digest) {
	values := newTagValues(t.charset)
	inColumns, rest := t.split(t.batch)
	if !inColumns.isEmpty() {
		var kept []int
		t.read(indexes, inColumns.need(), func(i int, g *game.Game) bool {
			if inColumns.hold(g, values) {
				kept = append(kept, i)
			}
			return true
		})
		indexes = kept
	}
	need := rest.need()
	if t.seen != nil {
		need = need.And(identityNeed)
	}
	var identity []byte
	t.read(indexes, need, func(i int, g *game.Game) bool {
		if !rest.hold(g, values) {
			return true
		}
		passed = append(passed, i)
		if t.seen != nil {
			identity = appendIdentity(identity[:0], g, values)
			digests = append(digests, digestOf(identity))
			return true
		}
		return t.invert || int64(len(passed)) < t.limit
	})
	return passed, digests
}

// choose applies the filters that depend on earlier games.
func (t *task) choose(indexes []int, digests []digest) []int {
	if t.err != nil || t.ctx.Err() != nil {
		t.err = cmp.Or(t.err, context.Cause(t.ctx))
		return nil
	}
	if t.seen != nil {
		indexes = t.sample.filter(t.first, t.dropDuplicates(indexes, digests))
	}
	if t.invert {
		indexes = complement(indexes, t.count)
	}
	indexes = indexes[:min(int64(len(indexes)), t.left)]
	t.left -= int64(len(indexes))
	t.last = t.finishedAt(t.first-1+int64(t.count), t.left)
	return indexes
}

func (t *task) dropDuplicates(indexes []int, digests []digest) (firsts []int) {
	for i, d := range digests {
		if _, seen := t.seen[d]; !seen {
			t.seen[d] = struct{}{}
			firsts, t.added = append(firsts, indexes[i]), append(t.added, d)
		}
	}
	return firsts
}

// complement returns the indexes below count that are not among the given ones.
func complement(indexes []int, count int) (others []int) {
	for i := range count {
		if _, found := slices.BinarySearch(indexes, i); !found {
			others = append(others, i)
		}
	}
	return others
}
