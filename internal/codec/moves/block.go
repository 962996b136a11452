package moves

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/ccompress/ccompress/rank"
)

const noLimit = math.MaxInt

// A block is the coding of some games' main lines, by as many workers as there
// are engines. What each game sees does not depend on their number or timing.
type block struct {
	Codec
	games     []*Game
	lanes     []*lane
	pliesLeft atomic.Int64

	turns
	habits        habits
	started, done int
}

// turns lets workers wait for each other, until one fails.
type turns struct {
	sync.Mutex
	changed sync.Cond
	err     error
}

// await, called with the lock held, returns when ready or after a failure.
func (t *turns) await(ready func() bool) error {
	for t.err == nil && !ready() {
		t.changed.Wait()
	}
	return t.err
}

func (t *turns) fail(err error) {
	t.Lock()
	defer t.Unlock()
	if t.err == nil {
		t.err = err
	}
	t.changed.Broadcast()
}

func newBlock(c Codec, games []*Game, lanes []*lane, maxPlies int) *block {
	b := &block{Codec: c, games: games, lanes: lanes}
	b.changed.L = &b.Mutex
	b.pliesLeft.Store(int64(maxPlies))
	return b
}

func (b *block) run(ctx context.Context) error {
	if b.pool == nil {
		ranker := b.ranker(rank.Search{})
		for {
			if more, err := b.codeNext(ctx, ranker); !more {
				return err
			}
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var workers sync.WaitGroup
	for range min(b.pool.Size(), len(b.lanes)) {
		workers.Go(func() {
			for {
				more, err := b.codeNextWithEngine(ctx)
				if err != nil {
					b.fail(err)
					stop()
				}
				if !more {
					return
				}
			}
		})
	}
	workers.Wait()
	return b.err
}

// codeNextWithEngine gets the engine before the game, so that whichever games
// it has to wait for hold engines already.
func (b *block) codeNextWithEngine(ctx context.Context) (more bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			more, err = false, fmt.Errorf("internal error: %v", cause)
		}
	}()
	e, err := b.pool.Acquire(ctx)
	if err != nil {
		return false, engineError(ctx, err)
	}
	defer b.pool.Release(e)
	return b.codeNext(ctx, b.ranker(rank.Search{Engine: e, Depth: b.depth}))
}

func engineError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return engineFailure{err}
}

// An engineFailure is ErrEngine in the words of its cause, which name the engine.
type engineFailure struct{ error }

func (f engineFailure) Unwrap() []error { return []error{ErrEngine, f.error} }

// codeNext codes the first game that no worker has started.
func (b *block) codeNext(ctx context.Context, ranker rank.Ranker) (more bool, err error) {
	g, l, memory, err := b.start()
	if g == nil || err != nil {
		return false, err
	}
	if err := l.code(ctx, ranker, g, memory, &b.pliesLeft); err != nil {
		return false, err
	}
	b.Lock()
	defer b.Unlock()
	l.games++
	b.changed.Broadcast()
	if b.done++; b.progress != nil {
		b.progress(b.done, len(b.games))
	}
	return true, nil
}

func (b *block) start() (*Game, *lane, *memory, error) {
	b.Lock()
	defer b.Unlock()
	i := b.started
	if i == len(b.games) {
		return nil, nil, nil, nil
	}
	b.started++
	var memory *memory
	if !b.cheap {
		memory = b.habits.enter(b.games[i], &b.turns)
	}
	l := b.lanes[i%len(b.lanes)]
	return b.games[i], l, memory, b.await(func() bool { return l.games == i/len(b.lanes) })
}
