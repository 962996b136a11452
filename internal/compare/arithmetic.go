package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/moves"
)

// A moveCoder codes which of two or more legal moves was played. It may reorder
// them, and returns the move written or read.
type moveCoder func(c *coder.Coder, pos *board.Position, legal []board.Move, played board.Move) (board.Move, error)

// arithmetic is a moveCodec made of a function that writes or reads all games.
type arithmetic func(ctx context.Context, c *coder.Coder, games []*moves.Game) (moveCost, error)

func (code arithmetic) encode(ctx context.Context, games []*moves.Game) ([]byte, moveCost, error) {
	c := coder.NewEncoder()
	spent, err := code(ctx, c, games)
	return c.Finish(), spent, err
}

func (code arithmetic) decode(ctx context.Context, stream []byte, games []*moves.Game, _ int) error {
	_, err := code(ctx, coder.NewDecoder(stream), games)
	return err
}

func codeGames(ctx context.Context, c *coder.Coder, games []*moves.Game, choose moveCoder) (spent moveCost, err error) {
	var legal []board.Move
	for _, g := range games {
		plies := codeLength(len(g.Moves), func(b int) int { return int(c.Uniform(uint32(b), 256)) })
		if c.Decoding() {
			g.Moves = make([]board.Move, plies)
		}
		pos, before := g.Start, c.Spent()
		for i := range g.Moves {
			switch legal = pos.LegalMoves(legal[:0]); len(legal) {
			case 0:
				return spent, errNoMove
			case 1:
				g.Moves[i] = legal[0]
			default:
				if g.Moves[i], err = choose(c, &pos, legal, g.Moves[i]); err != nil {
					return spent, err
				}
			}
			pos.Play(g.Moves[i])
		}
		spent.choices += float64(c.Spent()-before) / 256
		if err := ctx.Err(); err != nil {
			return spent, err
		}
	}
	return spent, nil
}

func uniform(ctx context.Context, c *coder.Coder, games []*moves.Game) (moveCost, error) {
	return codeGames(ctx, c, games, func(c *coder.Coder, _ *board.Position, legal []board.Move, played board.Move) (board.Move, error) {
		return legal[c.Uniform(uint32(slices.Index(legal, played)), uint32(len(legal)))], nil
	})
}

// engineOrder codes a move's rank in the engine's order, by adaptive counts of
// how often each rank has been played.
func engineOrder(pool *engine.Pool, depth int) arithmetic {
	return func(ctx context.Context, c *coder.Coder, games []*moves.Game) (moveCost, error) {
		e, err := pool.Acquire(ctx)
		if err != nil {
			return moveCost{}, err
		}
		defer pool.Release(e)

		counts := slices.Repeat([]uint32{1}, board.MaxMoves)
		return codeGames(ctx, c, games, func(c *coder.Coder, pos *board.Position, legal []board.Move, played board.Move) (board.Move, error) {
			if err := sortByEngine(e, depth, pos, legal); err != nil {
				return board.NoMove, err
			}
			var total uint32
			for _, n := range counts[:len(legal)] {
				total += n
			}
			rank := c.Weighted(slices.Index(legal, played), counts[:len(legal)], total)
			counts[rank]++
			return legal[rank], nil
		})
	}
}

// sortByEngine puts the best move first, if the engine can be asked.
func sortByEngine(e *engine.Engine, depth int, pos *board.Position, legal []board.Move) error {
	if !engine.CanScore(pos) {
		return nil
	}
	scores := make([]engine.Score, len(legal))
	if err := e.Score(pos, legal, depth, scores); err != nil {
		return err
	}
	scoreOf := make(map[board.Move]engine.Score, len(legal))
	for i, m := range legal {
		scoreOf[m] = scores[i]
	}
	slices.SortStableFunc(legal, func(a, b board.Move) int { return cmp.Compare(scoreOf[b], scoreOf[a]) })
	return nil
}
