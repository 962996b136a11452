package archive

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/ccompress/ccompress/internal/container"
)

// An Archive gives access to the games of a file by number, counted from 1
// over all members. It is safe for concurrent use.
//
// Every byte of text belongs to a game, if there is any: a game runs to the
// start of the next, and what precedes a member's first game belongs to that.
type Archive struct {
	file       *io.SectionReader
	options    Options
	release    func() // stops the engines, if they are the Archive's own
	members    []Member
	blocks     []listed
	games      int64
	unfinished bool
	closed     atomic.Bool
	recent     atomic.Pointer[prefix]
}

// A Member is a part of an archive that one run wrote.
type Member struct {
	container.Header
	Games          int64
	Size           int64
	CompressedSize int64
	Blocks         int
}

// listed is a block with the games that have text in it.
type listed struct {
	container.Entry
	member      int
	before      int64 // games that start in earlier blocks
	first, last int64
}

// A prefix is the checked text of a block's first games.
type prefix struct {
	block  *listed
	text   []byte
	starts []int

	// paused is the task that has decoded them, until a caller takes it further.
	paused atomic.Pointer[task]
}

// Open reads the index of an archive. It decodes nothing and starts no engine.
func Open(r io.ReaderAt, size int64, o Options) (*Archive, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	a := &Archive{file: io.NewSectionReader(r, 0, max(size, 0)), options: o, release: func() {}}
	index, err := container.ReadIndex(a.file)
	if err != nil {
		return nil, err
	}
	a.unfinished = index.UnfinishedAppend
	for _, m := range index.Members {
		a.add(m)
	}
	for i := range a.blocks { // members without games, at the end, go with the last game
		b := &a.blocks[i]
		b.first, b.last = min(b.first, a.games), min(b.last, a.games)
	}
	if o.Engines == nil {
		a.options.Engines = NewEngines(o.EnginePaths, o.Threads)
		a.release = a.options.Engines.Close
	}
	return a, nil
}

func (a *Archive) add(m container.Member) {
	member := Member{Header: m.Header, Size: m.Size, CompressedSize: m.Length, Blocks: len(m.Blocks)}
	for _, e := range m.Blocks {
		b := listed{Entry: e, member: len(a.members), before: a.games, first: a.games + 1}
		if e.Leading && member.Games > 0 {
			b.first--
		}
		a.games += int64(e.Games)
		b.last = max(b.first, a.games)
		member.Games += int64(e.Games)
		if e.Size > 0 {
			a.blocks = append(a.blocks, b)
		}
	}
	a.members = append(a.members, member)
}

// Members returns the members in order.
func (a *Archive) Members() []Member { return a.members }

// Games returns the number of games.
func (a *Archive) Games() int64 { return a.games }

// UnfinishedAppend reports whether the file ends in one, which is ignored.
func (a *Archive) UnfinishedAppend() bool { return a.unfinished }

// Close stops the Archive's own engines. It leaves the file open.
func (a *Archive) Close() error {
	a.closed.Store(true)
	a.release()
	return nil
}

// CopyGames writes the text of the games from first to last.
func (a *Archive) CopyGames(ctx context.Context, w io.Writer, first, last int64) error {
	var size int64
	for p, err := range a.prefixes(ctx, first, last) {
		if err != nil {
			return err
		}
		text := p.span(first, last)
		size += int64(len(text))
		if err := a.options.Allow(size); err != nil {
			return err
		}
		if _, err := writeAll(w, text); err != nil {
			return err
		}
	}
	return nil
}

// Texts yields the text of each game from first to last, in a slice of its
// own. An error is the last thing it yields.
func (a *Archive) Texts(ctx context.Context, first, last int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		var text []byte
		var size int64
		for p, err := range a.prefixes(ctx, first, last) {
			if err != nil {
				yield(nil, err)
				return
			}
			for n := max(first, p.block.first); n <= min(last, p.block.last); n++ {
				part := p.span(n, n)
				size += int64(len(part))
				if err := a.check(ctx, size); err != nil {
					yield(nil, err)
					return
				}
				if text = append(text, part...); n == p.block.last && a.continues(p.block) {
					break
				}
				if !yield(text, nil) {
					return
				}
				text = nil
			}
		}
	}
}

func (a *Archive) check(ctx context.Context, size int64) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return a.options.Allow(size)
}

// continues reports whether the block's last game goes on in the next block.
func (a *Archive) continues(b *listed) bool {
	blocks := a.blocksOf(b.last, b.last)
	return b != &blocks[len(blocks)-1]
}

// blocksOf returns the blocks that hold text of the games from first to last.
func (a *Archive) blocksOf(first, last int64) []listed {
	from := sort.Search(len(a.blocks), func(i int) bool { return a.blocks[i].last >= first })
	to := sort.Search(len(a.blocks), func(i int) bool { return a.blocks[i].first > last })
	return a.blocks[from:to]
}

// span returns the text that belongs to the games from first to last.
func (p *prefix) span(first, last int64) []byte {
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
func (b *listed) needed(last int64) int { return int(min(last-b.before, int64(b.Games))) }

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
func (a *Archive) decodeBlocks(ctx context.Context, blocks []listed, last int64, paused *task, yield func(*prefix, error) bool) error {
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
	d.source = sourceOf(blocks, func(b listed) *task {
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
