// Package moves codes lines of legal moves: the main lines of a block, the
// side lines of its variations and comments, and single games.
package moves

import (
	"context"
	"errors"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/rank"
)

// A Result is how a game ends.
type Result = rank.Result

// The results.
const (
	Unknown   = rank.Unknown
	WhiteWins = rank.WhiteWins
	BlackWins = rank.BlackWins
	Draw      = rank.Draw
)

// A Game is a main line, with what is known before its moves are coded.
type Game struct {
	Start   board.Position
	Players rank.Players
	Names   [2]uint64 // hashes of the players' names; 0 if unknown
	Result  Result

	Moves []board.Move // legal or null; filled by a decoder
	Plies []Ply        // one for each move; filled in both directions
}

// A Ply tells how a move looked to the ranker, in 256ths of a bit. Both are
// zero for a forced or null move.
type Ply struct {
	Surprise uint16 // the cost of the move played
	Doubt    uint16 // the entropy of the choice, roughly
}

// A Cost is what main lines took, in bits.
type Cost struct {
	Choices float64 // which moves were played
	Ends    float64 // where the lines end
}

var (
	// ErrEngine marks a failure of the engine, which says nothing of the data.
	ErrEngine = errors.New("engine failed")
	// ErrDamaged reports a stream that no encoder wrote.
	ErrDamaged = errors.New("the moves do not decode")
)

// A Codec is a choice of rankers. It is safe for concurrent use.
type Codec struct {
	model    *rank.Model
	cheap    bool
	pool     *engine.Pool
	depth    int
	ranker   func(rank.Search) rank.Ranker
	progress func(done, total int)
}

// Fast returns the codec that puts speed first. A nil model is the embedded one.
func Fast(model *rank.Model) Codec {
	return Codec{model: model, cheap: true, ranker: func(rank.Search) rank.Ranker { return model.Fast() }}
}

// Net returns the codec that uses the network.
func Net(model *rank.Model) Codec {
	return Codec{model: model, ranker: func(rank.Search) rank.Ranker { return model.Net() }}
}

// Engine returns the codec that asks an engine about main lines, and uses the
// network alone for side lines.
func Engine(model *rank.Model, pool *engine.Pool, depth int) Codec {
	return Codec{model: model, pool: pool, depth: depth, ranker: model.Engine}
}

// EngineScores returns a codec for comparison, which knows an engine's scores
// and nothing else: no book, and no earlier games.
func EngineScores(model *rank.Model, pool *engine.Pool, depth int) Codec {
	return Codec{model: model, cheap: true, pool: pool, depth: depth, ranker: model.EngineScores}
}

// Cheap reports whether the other models should put speed first too.
func (c Codec) Cheap() bool { return c.cheap }

// WithProgress returns a codec that calls f after each game, one call at a
// time, with the games done and their number.
func (c Codec) WithProgress(f func(done, total int)) Codec {
	c.progress = f
	return c
}

// Encode codes the main lines of a block.
func (c Codec) Encode(ctx context.Context, games []*Game) ([]byte, Cost, error) {
	if len(games) == 0 {
		return nil, Cost{}, nil
	}
	b := newBlock(c, games, newEncoders(c.lanesFor(games)), noLimit)
	if err := b.run(ctx); err != nil {
		return nil, Cost{}, err
	}
	var cost Cost
	for _, l := range b.lanes {
		cost.Choices += float64(l.choiceCost) / 256
		cost.Ends += float64(l.coder.Spent()-l.choiceCost) / 256
	}
	return c.join(b.lanes), cost, nil
}

// Decode fills in the main lines of a block's games, or of its first few. More
// than maxPlies in all is damage.
func (c Codec) Decode(ctx context.Context, stream []byte, games []*Game, maxPlies int) error {
	if len(games) == 0 {
		return nil
	}
	lanes, err := c.split(stream)
	if err != nil {
		return err
	}
	return newBlock(c, games, lanes, maxPlies).run(ctx)
}
