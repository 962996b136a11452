package archive

import (
	"context"
	"slices"
	"sync"

	"github.com/ccompress/ccompress/internal/codec/block"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/codec/turbo"
	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/internal/format"
	"github.com/ccompress/ccompress/internal/game"
)

// A gameReader reads the games of one block, and decodes as little as its codec allows.
type gameReader interface {
	// hasColumns reports whether tags can be read without the moves.
	hasColumns(names []string) bool

	// readColumns is [game.Batch.Read] for a Need without Text. It gives nil for
	// a game of which only the text can tell what is needed.
	readColumns(ctx context.Context, indexes []int, need game.Need, visit func(int, *game.Game) bool) error

	// text returns a span's text and where its games start, until the next call.
	text(ctx context.Context, s container.Span) (text []byte, starts []int, err error)

	// release lets later blocks reuse the reader's memory.
	release()
}

// A turboReader has a column for every tag, and goes straight to any game.
type turboReader struct {
	block   turbo.Block
	leading bool // the block has text before its first game
	span    []byte
	starts  []int
}

var turboReaders = sync.Pool{New: func() any { return new(turboReader) }}

func newTurboReader(b *container.Block) (gameReader, error) {
	r := turboReaders.Get().(*turboReader)
	r.leading = b.Leading
	return r, r.block.Open(b.Payload, b.Size, b.Games)
}

func (r *turboReader) hasColumns(names []string) bool { return r.block.HasColumns(names) }

func (r *turboReader) readColumns(ctx context.Context, indexes []int, need game.Need, visit func(int, *game.Game) bool) error {
	// The block alone cannot tell a title from the end of an earlier block's game.
	if r.leading && len(indexes) > 0 && indexes[0] == 0 {
		if indexes = indexes[1:]; !visit(0, nil) {
			return nil
		}
	}
	return r.block.Read(ctx, indexes, need, visit)
}

func (r *turboReader) text(_ context.Context, s container.Span) (_ []byte, _ []int, err error) {
	r.span, r.starts, err = r.block.Text(r.span[:0], r.starts[:0], s.From, s.To)
	return r.span, r.starts, err
}

func (r *turboReader) release() { turboReaders.Put(r) }

// A rankingReader has the tags that precede the moves for its columns. Only the
// text needs an engine or a model.
type rankingReader struct {
	version format.Version
	block   *block.Decoder
	codec   func() (moves.Codec, error)
	game    game.Game
	starts  []int
}

func (r *rankingReader) hasColumns(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !block.IsEarlyTag(r.version, name) })
}

func (r *rankingReader) readColumns(_ context.Context, indexes []int, need game.Need, visit func(int, *game.Game) bool) error {
	if need.AllTags || need.Parts > game.TagsOnly || !r.hasColumns(need.Tags) {
		visitAll(indexes, visit)
		return nil
	}
	for _, i := range indexes {
		tags, complete, err := r.block.EarlyTags(i)
		if err != nil {
			return err
		}
		g := &r.game
		if g.Tags = tags; !complete || need.Outcome && g.Outcome() == "" {
			g = nil
		}
		if !visit(i, g) {
			break
		}
	}
	return nil
}

func (r *rankingReader) text(ctx context.Context, s container.Span) (text []byte, starts []int, err error) {
	var codec moves.Codec
	if !r.block.IsStored() {
		if codec, err = r.codec(); err != nil {
			return nil, nil, err
		}
	}
	if text, starts, err = r.block.Decode(ctx, codec, s.To); err != nil || s.From == 0 {
		return text, starts, err
	}
	base := starts[s.From]
	r.starts = r.starts[:0]
	for _, start := range starts[s.From:] {
		r.starts = append(r.starts, start-base)
	}
	return text[base:], r.starts, nil
}

func (r *rankingReader) release() {}
