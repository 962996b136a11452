package archive

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"
)

// A prefix is the checked text of a block's first games.
type prefix struct {
	block  *indexedBlock
	text   []byte
	starts []int

	// paused is the task that has decoded them, until a caller takes it further.
	paused atomic.Pointer[task]
}

// textOf returns the text that belongs to the games from first to last.
func (p *prefix) textOf(first, last int64) []byte {
	from, to := 0, len(p.text)
	if first > p.block.first {
		from = p.starts[first-p.block.before-1]
	}
	if next := last - p.block.before; next < int64(len(p.starts)) {
		to = p.starts[next]
	}
	return slices.Clip(p.text[from:to])
}

// needed returns how many of the block's games must be decoded to reach last.
func (b *indexedBlock) needed(last int64) int { return int(min(last-b.before, int64(b.Games))) }

// prefixes decodes as much of each block as the games from first to last need.
func (a *Archive) prefixes(ctx context.Context, first, last int64) iter.Seq2[*prefix, error] {
	return func(yield func(*prefix, error) bool) {
		if err := a.checkRange(ctx, first, last); err != nil {
			yield(nil, err)
			return
		}
		blocks := a.blocksOf(first, last)
		var paused *task
		if p := a.recent.Load(); p != nil && p.block == &blocks[0] {
			if len(p.starts) < max(p.block.needed(last), min(p.block.Games, 1)) {
				paused = p.paused.Swap(nil)
			} else if blocks = blocks[1:]; !yield(p, nil) {
				return
			}
		}
		if err := a.decodeBlocks(ctx, blocks, last, paused, yield); err != nil {
			yield(nil, err)
		}
	}
}

func (a *Archive) checkRange(ctx context.Context, first, last int64) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case a.closed.Load():
		return errClosed
	case first < 1 || first > last:
		return fmt.Errorf("%w: games count upward from 1", ErrNoGame)
	case last > a.games:
		return fmt.Errorf("%w: game %d is past the archive's last, %d", ErrNoGame, max(first, a.games+1), a.games)
	}
	return nil
}

// decodeBlocks goes on from paused in the first block, unless that is nil.
func (a *Archive) decodeBlocks(ctx context.Context, blocks []indexedBlock, last int64, paused *task, yield func(*prefix, error) bool) error {
	work, err := newWorkers(ctx, a.options)
	if err != nil {
		return err
	}
	defer work.stop(errClosed)
	d := &decoder{workers: work}
	for _, b := range blocks { // a missing engine or model is found before any output
		if err := d.prepare(a.members[b.member].Header); err != nil {
			return err
		}
	}
	d.source = sourceOf(blocks, func(b indexedBlock) *task {
		var t *task
		if paused != nil {
			t = d.taskFor(a.members[b.member].Header, paused.block, b.Place)
			t.decoding, paused = paused.decoding, nil
		} else if block, err := b.Read(a.file); err != nil {
			return failed(err)
		} else {
			t = d.taskFor(a.members[b.member].Header, block, b.Place)
		}
		t.games = b.needed(last)
		return t
	})
	for i := range blocks {
		t := d.next()
		if t.err != nil {
			return t.err
		}
		p := &prefix{block: &blocks[i], text: t.text, starts: t.starts}
		if len(t.starts) < t.block.Games {
			p.paused.Store(t)
		}
		a.recent.Store(p)
		if !yield(p, nil) {
			break
		}
	}
	return nil
}
