package moves

import (
	"context"

	"github.com/ccompress/ccompress/coder"
)

// Encode is the old form of EncodeBlock.
func (c Codec) Encode(ctx context.Context, games []*Game) ([]byte, Cost, error) {
	stream, coded, cost, err := c.EncodeBlock(ctx, games)
	for i := range coded {
		games[i].Plies = coded[i].Plies
	}
	return stream, cost, err
}

// Decode is the old form of DecodeBlock.
func (c Codec) Decode(ctx context.Context, stream []byte, games []*Game, maxPlies int) error {
	coded, err := c.DecodeBlock(ctx, stream, games, maxPlies)
	for i := range coded {
		games[i].Moves, games[i].Plies = coded[i].Moves, coded[i].Plies
	}
	return err
}

// CodeGame is the old form of CodeSingle.
func (c Codec) CodeGame(coder *coder.Coder, g *Game, maxPlies int) error {
	coded, err := c.CodeSingle(coder, *g, maxPlies)
	g.Moves, g.Plies = coded.Moves, coded.Plies
	return err
}
