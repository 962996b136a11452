package archive

import (
	"context"
	"fmt"
	"strings"

	"github.com/ccompress/ccompress/internal/codec/block"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/rank"
)

// A blockCodec is how one codec of one format turns text into payloads, and
// back. It is safe for concurrent use.
type blockCodec interface {
	// newCutter returns a cutter of one input into blocks of at most size bytes,
	// and how far it looks past that size.
	newCutter(size int) (cut cutter, lookahead int)

	// store returns a payload that holds text as it is, and cannot fail. It must
	// be one that package container knows for stored.
	store(text []byte, starts []int) ([]byte, block.Stats)

	// decode returns a block's text up to the end of its first n games, and
	// where these start. Any payload gives a text or an error in bounded time,
	// and damage behind what the n games need should not matter.
	decode(ctx context.Context, b *container.Block, n int, progress progressFunc) (text []byte, starts []int, err error)
}

// A cutter returns the block at the start of data, which is the input from where
// the last block ended: at least the size and the lookahead, or all that is left.
type cutter func(data []byte) plainBlock

// A plainBlock is a block of text that is yet to be encoded.
type plainBlock struct {
	text   []byte
	starts []int // of its games
	encode func(context.Context, progressFunc) ([]byte, block.Stats, error)
}

// A progressFunc is told what share of a block is done.
type progressFunc = func(done, total int)

// codecFor returns the codec that h describes, with its engine started. It is
// the one place that chooses by format and codec.
func (w *workers) codecFor(h container.Header) (blockCodec, error) {
	model, err := w.modelWith(h.Model)
	if err != nil {
		return nil, err
	}
	switch h.Coding {
	case container.Coding{Version: 1, Codec: Fast}:
		return rankingCodec{moves.Fast(model)}, nil
	case container.Coding{Version: 1, Codec: Net}:
		return rankingCodec{moves.Net(model)}, nil
	case container.Coding{Version: 1, Codec: Engine}:
		pool, err := w.Engines.matching(w.ctx, h.Engine)
		if err != nil {
			return nil, err
		}
		return rankingCodec{moves.Engine(model, pool, h.Engine.Depth)}, nil
	}
	return nil, fmt.Errorf("internal error: format %d has no code for the codec %v", h.Version, h.Codec)
}

// headerFor returns the header that the options give a member of a coding.
func (w *workers) headerFor(coding container.Coding) (container.Header, error) {
	h := container.Header{Coding: coding, Model: w.Model.Hash()}
	if coding.Codec == Engine {
		pool, err := w.Engines.Open(w.ctx)
		if err != nil {
			return h, err
		}
		h.Engine = settingsOf(pool, w.Depth)
	}
	return h, nil
}

// modelWith returns the user's model with a hash, or nil for the embedded one.
func (o Options) modelWith(hash uint64) (*rank.Model, error) {
	if hash == 0 {
		return nil, nil
	}
	var given []string
	for _, model := range o.Models() {
		if model.Hash() == hash {
			return model, nil
		}
		given = append(given, fmt.Sprintf("%016x", model.Hash()))
	}
	if given == nil {
		return nil, fmt.Errorf("%w: the archive needs the weights with hash %016x, and none were given", ErrWrongModel, hash)
	}
	return nil, fmt.Errorf("%w: the archive needs the weights with hash %016x, not %s", ErrWrongModel, hash, strings.Join(given, " or "))
}

// A rankingCodec is the models of package block around a move ranker.
type rankingCodec struct{ moves moves.Codec }

func (c rankingCodec) newCutter(size int) (cutter, int) {
	blocks := block.NewCutter(size)
	return func(data []byte) plainBlock {
		b := blocks.Cut(data)
		return plainBlock{b.Text, b.Starts, func(ctx context.Context, progress progressFunc) ([]byte, block.Stats, error) {
			return block.Encode(ctx, c.moves.WithProgress(progress), b)
		}}
	}, block.Lookahead
}

func (rankingCodec) store(text []byte, starts []int) ([]byte, block.Stats) {
	return block.Store(&block.Block{Text: text, Starts: starts})
}

func (c rankingCodec) decode(ctx context.Context, b *container.Block, n int, progress progressFunc) ([]byte, []int, error) {
	return block.Decode(ctx, c.moves.WithProgress(progress), b.Payload, b.Size, b.Games, n)
}
