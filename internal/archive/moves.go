package archive

import (
	"context"
	"fmt"

	"github.com/ccompress/ccompress/internal/codec/moves"
)

// MovesCodec returns what codes the main lines for a Writer with these options,
// so that it can be measured alone. The codec Engine needs o.Engines.
func MovesCodec(ctx context.Context, o Options) (moves.Codec, error) {
	w := &workers{Options: o.withDefaults(), ctx: ctx}
	h, err := w.headerFor(w.coding())
	if err != nil {
		return moves.Codec{}, err
	}
	codec, err := w.codecFor(h)
	if err != nil {
		return moves.Codec{}, err
	}
	ranking, ok := codec.(rankingCodec)
	if !ok {
		return moves.Codec{}, fmt.Errorf("%v codes no moves without their text", h.Codec)
	}
	return ranking.moves.WithVersion(h.Version), nil
}
