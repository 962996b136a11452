package archive

import (
	"context"

	"github.com/ccompress/ccompress/internal/codec/block"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/internal/format"
)

// A rankingCodec is the models of package block around a move ranker: the codec
// fast, net or engine.
type rankingCodec struct {
	version format.Version
	moves   moves.Codec
}

func (c rankingCodec) newCutter(size int) cutter {
	blocks := block.NewCutter(size)
	return func(data []byte) piece {
		b := blocks.Cut(data)
		return piece{text: b.Text, starts: b.Starts, encode: func(ctx context.Context, _ []byte, progress progressFunc) (encoded, error) {
			payload, stats, err := block.Encode(ctx, c.moves.WithProgress(progress), b)
			return encoded{b.Text, b.Starts, payload, Stats{Stats: stats}}, err
		}}
	}
}

// stored returns text as a stored block, which is alike in all codecs and
// cannot fail.
func stored(text []byte, starts []int) encoded {
	payload, stats := block.Store(&block.Block{Text: text, Starts: starts})
	return encoded{text, starts, payload, Stats{Stats: stats}}
}

func (c rankingCodec) newDecoder(b *container.Block) (textDecoder, error) {
	return rankingDecoder{c, b}, nil
}

type rankingDecoder struct {
	rankingCodec
	block *container.Block
}

func (d rankingDecoder) decode(ctx context.Context, n int, progress progressFunc) ([]byte, []int, error) {
	return block.Decode(ctx, d.moves.WithProgress(progress), d.block.Payload, d.block.Size, d.block.Games, n)
}

func (rankingDecoder) release() {}
