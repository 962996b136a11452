package moves

import (
	"context"

	"github.com/ccompress/ccompress/coder"
)

// A Coded is a game whose main line has been encoded or decoded.
type Coded struct {
	Game
	Plies []Ply // one for each move
}

func copies(games []*Game) []*Game {
	own := make([]*Game, len(games))
	for i, g := range games {
		own[i] = new(*g)
	}
	return own
}

func codedOf(games []*Game) []Coded {
	coded := make([]Coded, len(games))
	for i, g := range games {
		coded[i] = Coded{*g, g.Plies}
	}
	return coded
}

// EncodeBlock codes the main lines of a block.
func (c Codec) EncodeBlock(ctx context.Context, games []*Game) ([]byte, []Coded, Cost, error) {
	games = copies(games)
	stream, cost, err := c.Encode(ctx, games)
	return stream, codedOf(games), cost, err
}

// DecodeBlock returns a block's games, or its first few, with their main lines.
func (c Codec) DecodeBlock(ctx context.Context, stream []byte, games []*Game, maxPlies int) ([]Coded, error) {
	games = copies(games)
	err := c.Decode(ctx, stream, games, maxPlies)
	return codedOf(games), err
}

// CodeSingle codes one main line by itself, into the caller's coder.
func (c Codec) CodeSingle(coder *coder.Coder, g Game, maxPlies int) (Coded, error) {
	err := c.CodeGame(coder, &g, maxPlies)
	return Coded{g, g.Plies}, err
}
