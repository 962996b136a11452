package moves

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/nn"
	"github.com/ccompress/ccompress/rank"
)

// A lane codes main lines one after another, and learns from them.
type lane struct {
	coder      *coder.Coder
	games      int   // how many it has finished
	choiceCost int64 // in 256ths of a bit
	ending     ending
	ranks      ranks
	trust      trust
}

var errIllegal = errors.New("a main line holds an illegal move")

// code codes one main line. Without a memory of earlier games, it also leaves
// out the coding by rank, and so takes the ranker at its word.
func (l *lane) code(ctx context.Context, ranker rank.Ranker, g *Game, memory *memory, pliesLeft *atomic.Int64) error {
	if l.coder.Decoding() {
		g.Moves = make([]board.Move, 0, 96)
	}
	g.Plies = make([]Ply, 0, cap(g.Moves))
	line := rank.NewLine(g.Start, g.Players)
	line.Expect(g.Result)
	// Limits are checked in batches, which keeps them off the hot path.
	const batch = 256
	for {
		m, err := l.codePly(ctx, ranker, &line, g, memory)
		if err != nil {
			return err
		}
		if memory != nil {
			memory.advance(m)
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
func (l *lane) codePly(ctx context.Context, ranker rank.Ranker, line *rank.Line, g *Game, memory *memory) (board.Move, error) {
	ply, m := len(g.Plies), board.NoMove
	if ply < len(g.Moves) {
		m = g.Moves[ply]
	}
	r, err := ranker.Rank(line)
	if err != nil {
		return m, engineError(ctx, err)
	}
	if memory != nil {
		if err := memory.recall(r.Moves, line.Position.Turn()); err != nil {
			return m, err
		}
	}
	var looked Ply
	switch stops := m == board.NoMove || m == board.NullMove; {
	case len(r.Moves) == 0 || l.ending.codeStop(l.coder, stops, &line.Position, g, memory):
		if !stops {
			return m, errIllegal
		}
		if !l.ending.codeNull(l.coder, m == board.NullMove, &line.Position) {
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
		played, looked = l.codeChoice(r, played, memory)
		m = r.Moves[played]
	}
	g.Plies = append(g.Plies, looked)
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

func (l *lane) codeChoice(r *rank.Ranking, played int, memory *memory) (int, Ply) {
	if len(r.Moves) == 1 {
		return 0, Ply{}
	}
	before := l.coder.Spent()
	var doubt int
	if memory == nil {
		doubt = roughDoubtOf(r)
		played = l.coder.Weighted(played, r.Weights, r.Total)
	} else {
		l.trust.blend(r, memory)
		doubt = doubtOf(r)
		played = l.ranks.code(l.coder, r, played)
		l.trust.learn(memory, played)
	}
	cost := l.coder.Spent() - before
	l.choiceCost += cost
	return played, Ply{Surprise: uint16(min(max(cost, 0), 1<<14)), Doubt: uint16(doubt)}
}

// doubtOf scales the collision entropy, which needs one logarithm where
// Shannon's needs one a move.
func doubtOf(r *rank.Ranking) int {
	var squares uint64
	for _, w := range r.Weights {
		squares += uint64(w) * uint64(w)
	}
	return max(0, 2*coder.Log2(uint64(r.Total))-coder.Log2(squares)) * 5 / 4
}

// roughDoubtOf scales the cost of the likeliest move, which the total gives away.
func roughDoubtOf(r *rank.Ranking) int {
	return max(0, coder.Log2(uint64(r.Total))-nn.BestWeightBits<<8) * 7 / 4
}

// CodeGame codes one main line by itself, into the caller's coder. The codec
// must need no engine. More than maxPlies is damage.
func (c Codec) CodeGame(coder *coder.Coder, g *Game, maxPlies int) error {
	var pliesLeft atomic.Int64
	pliesLeft.Store(int64(maxPlies))
	l := lane{coder: coder}
	return l.code(context.Background(), c.ranker(rank.Search{}), g, nil, &pliesLeft)
}
