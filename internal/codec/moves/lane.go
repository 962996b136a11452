package moves

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/nn"
	"github.com/ccompress/ccompress/rank"
)

// A lane codes main lines one after another into a range coder of its own, and
// adapts to them.
type lane struct {
	coder        *coder.Coder
	games        int   // how many it has finished
	choiceCost   int64 // in 256ths of a bit
	end          endCoder
	ranks        rankCoder
	interpolator interpolator
}

var errIllegal = errors.New("a main line holds an illegal move")

// code codes one main line into or out of g. Without a cursor it leaves out the
// trie and the coding by rank, and uses the ranker's weights as they are.
func (l *lane) code(ctx context.Context, ranker rank.Ranker, g *Coded, cursor *cursor, pliesLeft *atomic.Int64) error {
	if l.coder.Decoding() {
		g.Moves = make([]board.Move, 0, 96)
	}
	g.Plies = make([]Ply, 0, cap(g.Moves))
	line := rank.NewLine(g.Start, g.Players)
	line.Expect(g.Result)
	// Limits are checked in batches, which keeps them off the hot path.
	const batch = 256
	for {
		m, err := l.codePly(ctx, ranker, &line, g, cursor)
		if err != nil {
			return err
		}
		if cursor != nil {
			cursor.advance(m)
		}
		if played := len(g.Plies); m == board.NoMove || played%batch == 0 {
			spent := batch
			if m == board.NoMove {
				spent = played % batch
			}
			if pliesLeft.Add(-int64(spent)) < 0 || l.coder.Overrun() {
				return ErrDamaged
			}
			if m == board.NoMove || ctx.Err() != nil {
				return context.Cause(ctx)
			}
		}
		line.Play(m)
	}
}

// codePly codes and returns the next move, which is NoMove at the end.
func (l *lane) codePly(ctx context.Context, ranker rank.Ranker, line *rank.Line, g *Coded, cursor *cursor) (board.Move, error) {
	ply, m := len(g.Plies), board.NoMove
	if ply < len(g.Moves) {
		m = g.Moves[ply]
	}
	r, err := ranker.Rank(line)
	if err != nil {
		return m, engineError(ctx, err)
	}
	if cursor != nil {
		if err := cursor.lookUp(r.Moves, line.Position.Turn()); err != nil {
			return m, err
		}
	}
	var info Ply
	switch stops := m == board.NoMove || m == board.NullMove; {
	case len(r.Moves) == 0 || l.end.codeStop(l.coder, stops, &line.Position, g, cursor):
		if !stops {
			return m, errIllegal
		}
		if !l.end.codeNull(l.coder, m == board.NullMove, &line.Position) {
			return board.NoMove, illegalIf(m != board.NoMove)
		}
		m = board.NullMove
	default:
		var played int
		if !l.coder.Decoding() {
			if played = slices.Index(r.Moves, m); played < 0 {
				return m, errIllegal
			}
		}
		played, info = l.codeChoice(r, played, cursor)
		m = r.Moves[played]
	}
	g.Plies = append(g.Plies, info)
	if l.coder.Decoding() {
		g.Moves = append(g.Moves, m)
	}
	return m, nil
}

func illegalIf(illegal bool) error {
	if illegal {
		return errIllegal
	}
	return nil
}

func (l *lane) codeChoice(r *rank.Ranking, played int, cursor *cursor) (int, Ply) {
	if len(r.Moves) == 1 {
		return 0, Ply{}
	}
	before := l.coder.Spent()
	var entropy int
	if cursor == nil {
		entropy = roughEntropyOf(r)
		played = l.coder.Weighted(played, r.Weights, r.Total)
	} else {
		l.interpolator.interpolate(r, cursor)
		entropy = entropyOf(r)
		played = l.ranks.code(l.coder, r, played)
		l.interpolator.update(cursor, played)
	}
	cost := l.coder.Spent() - before
	l.choiceCost += cost
	return played, Ply{Surprisal: uint16(ints.Clamp(cost, 0, 1<<14)), Entropy: uint16(entropy)}
}

// entropyOf estimates the Shannon entropy by scaling the collision entropy,
// which needs one logarithm and not one a move.
func entropyOf(r *rank.Ranking) int {
	var squares uint64
	for _, w := range r.Weights {
		squares += uint64(w) * uint64(w)
	}
	return max(0, 2*coder.Log2(uint64(r.Total))-coder.Log2(squares)) * 5 / 4
}

// roughEntropyOf estimates it by scaling the min-entropy, which the total alone
// gives, since the best move's weight is fixed.
func roughEntropyOf(r *rank.Ranking) int {
	return max(0, coder.Log2(uint64(r.Total))-nn.BestWeightBits<<8) * 7 / 4
}
