package archive

import (
	"context"
	"slices"

	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/internal/game"
)

// A batch is the games that start in one block. The text of its first and last
// may reach into other blocks.
type batch struct {
	main          *openBlock
	before, after []*blockRef
	parser        game.Parser
	game          game.Game
}

func (b *batch) Len() int { return b.main.games }

func (b *batch) HasColumns(names []string) bool {
	return b.main.load() == nil && b.main.reader.hasColumns(names)
}

func (b *batch) Read(ctx context.Context, indexes []int, need game.Need, visit func(int, *game.Game) bool) (err error) {
	if err := b.main.load(); err != nil {
		return err
	}
	orParse := func(i int, g *game.Game) bool {
		if g == nil || b.isSplit(i) {
			var text []byte
			if text, err = b.text(ctx, i); err != nil {
				return false
			}
			g = &b.game
			b.parser.ParseNeeded(g, text, need)
		}
		return visit(i, g)
	}
	if need.Text { // which has a checksum of its own
		visitAll(indexes, orParse)
	} else if err := b.main.guard(func() error { return b.main.reader.readColumns(ctx, indexes, need, orParse) }); err != nil {
		return err
	}
	return err
}

// visitAll visits games of which only the text can tell what is needed.
func visitAll(indexes []int, visit func(int, *game.Game) bool) {
	for _, i := range indexes {
		if !visit(i, nil) {
			return
		}
	}
}

func (b *batch) isSplit(i int) bool { return i == b.Len()-1 && len(b.after) > 0 }

// text returns all that belongs to game i.
func (b *batch) text(ctx context.Context, i int) ([]byte, error) {
	if err := b.main.decodeSpanOf(ctx, i); err != nil {
		return nil, err
	}
	text := game.TextOf(b.main.text, b.main.starts, i-b.main.span.From)
	var before, after []byte
	var err error
	if i == 0 && b.main.continues {
		text = text[b.main.starts[0]:]
	} else if i == 0 {
		before, err = b.leadingText(ctx, b.before)
	}
	if err == nil && b.isSplit(i) {
		after, err = b.leadingText(ctx, b.after)
	}
	if before != nil || after != nil {
		text = slices.Concat(before, text, after)
	}
	return text, err
}

// leadingText joins what blocks have before their first games.
func (b *batch) leadingText(ctx context.Context, blocks []*blockRef) (text []byte, err error) {
	for _, ref := range blocks {
		other := b.main.open(ref)
		other.track = func(int, int) {}
		if err := other.decodeSpanOf(ctx, 0); err != nil {
			return nil, err
		}
		if other.games > 0 {
			other.text = other.text[:other.starts[0]]
		}
		text = append(text, other.text...)
		other.reader.release()
	}
	return text, nil
}

func (b *batch) Close() {
	b.main.track(1, 1)
	for _, ref := range slices.Concat(b.before, b.after) {
		if ref.games == 0 {
			b.main.work.tracker(ref.size)(1, 1)
		}
	}
	if b.main.reader != nil && b.main.err == nil {
		b.main.reader.release()
		if !b.main.continues { // or else the batch before may be reading it
			b.main.block.Release()
		}
	}
}

// An openBlock is a block that one thread reads, when it first needs to.
type openBlock struct {
	*BatchReader
	*blockRef
	track  progressFunc
	block  *container.Block
	reader gameReader
	err    error // the first

	// The latest span, whose check holds.
	span   container.Span
	text   []byte
	starts []int
}

func (r *BatchReader) open(ref *blockRef) *openBlock {
	return &openBlock{BatchReader: r, blockRef: ref, track: r.work.tracker(ref.size)}
}

func (b *openBlock) load() error {
	if b.block != nil || b.err != nil {
		return b.err
	}
	if b.err = b.work.Allow(b.opened.Add(int64(b.size))); b.err != nil {
		return b.err
	}
	if b.block, b.err = b.read(); b.err != nil {
		return b.err
	}
	return b.guard(func() (err error) {
		b.reader, err = b.work.gameReaderFor(b.header, b.block, b.track)
		return err
	})
}

// decodeSpanOf makes the latest span that of game i.
func (b *openBlock) decodeSpanOf(ctx context.Context, i int) error {
	if err := b.load(); err != nil || b.span.From <= i && i < b.span.To {
		return err
	}
	return b.guard(func() (err error) {
		b.span = b.block.SpanOf(i)
		if b.text, b.starts, err = b.reader.text(ctx, b.span); err == nil && !b.block.HoldsSpan(b.span, b.text, b.starts) {
			return errTextCheck
		}
		return err
	})
}

// guard runs a codec, and says where it failed.
func (b *openBlock) guard(run func() error) error {
	if err := catchPanic(run); err != nil && b.err == nil {
		b.err = b.work.explain(err, b.block, b.place)
	}
	return b.err
}
