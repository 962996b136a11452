package archive

import (
	"context"
	"io"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/internal/game"
)

// A BatchReader gives an archive's games as batches, for a search. It starts no
// goroutine, and an engine only once a batch needs its moves.
type BatchReader struct {
	work       *workers
	blocks     iter.Seq2[*blockRef, error]
	unfinished func() bool
	opened     atomic.Int64 // bytes of text in the blocks that were read
}

// A blockRef is what is known of a block before it is read.
type blockRef struct {
	header      container.Header
	place       container.Place
	size, games int
	continues   bool // it begins with the rest of an earlier block's game
	read        func() (*container.Block, error)
}

// NewBatchReader reads a stream, and so checks every frame that it passes.
func NewBatchReader(ctx context.Context, r io.Reader, o Options) (*BatchReader, error) {
	work, err := newWorkers(ctx, o)
	if err != nil {
		return nil, err
	}
	in, err := container.NewReader(r)
	if err != nil {
		return nil, work.stop(err)
	}
	return &BatchReader{work: work, unfinished: in.UnfinishedAppend, blocks: func(yield func(*blockRef, error) bool) {
		for {
			b, place, err := in.Next()
			if err != nil {
				if err != io.EOF {
					yield(nil, err)
				}
				return
			}
			continues := b.Leading && in.MemberGames() > int64(b.Games)
			if !yield(&blockRef{in.Header(), place, b.Size, b.Games, continues, func() (*container.Block, error) { return b, nil }}, nil) {
				return
			}
		}
	}}, nil
}

// NewBatchReader reads only the blocks whose games are asked for.
func (a *Archive) NewBatchReader(ctx context.Context) (*BatchReader, error) {
	if a.closed.Load() {
		return nil, errClosed
	}
	work, err := newWorkers(ctx, a.options)
	if err != nil {
		return nil, err
	}
	return &BatchReader{work: work, unfinished: a.UnfinishedAppend, blocks: func(yield func(*blockRef, error) bool) {
		var started bool // the member has had a game
		for i, b := range a.blocks {
			started = started && a.blocks[i-1].member == b.member
			ref := &blockRef{a.members[b.member].Header, b.Place, b.Size, b.Games, b.Leading && started, func() (*container.Block, error) { return b.Read(a.file) }}
			if started = started || b.Games > 0; !yield(ref, nil) {
				return
			}
		}
	}}, nil
}

// Batches yields a batch for each block in which games start. An error is the
// last thing it yields.
func (r *BatchReader) Batches() iter.Seq2[game.Batch, error] {
	return func(yield func(game.Batch, error) bool) {
		var (
			current *batch      // its last game may go on
			title   []*blockRef // without games, at the start of a member
			pending int         // the size of the blocks without games since current began
		)
		for b, err := range r.blocks {
			if err == nil && b.games == 0 {
				if pending += b.size; pending > game.MaxBatchedGame {
					current, err = nil, game.ErrTooLargeToBatch
				}
			}
			if err != nil {
				if current == nil || yield(current, nil) {
					yield(nil, err)
				}
				return
			}
			if b.continues {
				current.after = append(current.after, b)
			} else if b.games == 0 && b.size > 0 {
				title = append(title, b)
			}
			if b.games > 0 {
				if current != nil && !yield(current, nil) {
					return
				}
				current, title, pending = &batch{main: r.open(b), before: title}, nil, 0
			}
		}
		if current != nil {
			current.after = slices.Concat(current.after, title)
			yield(current, nil)
		}
	}
}

// UnfinishedAppend reports, after the last batch, whether the archive ends in one.
func (r *BatchReader) UnfinishedAppend() bool { return r.unfinished() }

// Close stops the reader's own engines. No batch may be in use.
func (r *BatchReader) Close() error {
	r.work.stop(errClosed)
	return nil
}
