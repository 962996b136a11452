package archive

import (
	"context"
	"io"
	"iter"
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
	blocks     []indexedBlock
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

// An indexedBlock is a block of the index, with the games that have text in it.
type indexedBlock struct {
	container.Entry
	member      int
	before      int64 // games that start in earlier blocks
	first, last int64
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
		b := indexedBlock{Entry: e, member: len(a.members), before: a.games, first: a.games + 1}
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
		text := p.textOf(first, last)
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
				part := p.textOf(n, n)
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
func (a *Archive) continues(b *indexedBlock) bool {
	blocks := a.blocksOf(b.last, b.last)
	return b != &blocks[len(blocks)-1]
}

// blocksOf returns the blocks that hold text of the games from first to last.
func (a *Archive) blocksOf(first, last int64) []indexedBlock {
	from := sort.Search(len(a.blocks), func(i int) bool { return a.blocks[i].last >= first })
	to := sort.Search(len(a.blocks), func(i int) bool { return a.blocks[i].first > last })
	return a.blocks[from:to]
}
