package rank

import (
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/policy"
)

// Fast returns the ranker of the fast codec: a few table look-ups a move.
func (m *Model) Fast() Ranker { return &fastRanker{weights: &m.policy().Stored} }

type fastRanker struct {
	weights *policy.Weights
	fast    policy.Fast
	ranking Ranking
}

func (f *fastRanker) Rank(l *Line) (*Ranking, error) {
	r := &f.ranking
	if r.list(l) {
		r.weigh(f.fast.Score(f.weights, &l.Position, &l.past, r.Moves))
	}
	return r, nil
}

// Net returns the ranker of the net codec: a network and an opening book.
func (m *Model) Net() Ranker { return m.net() }

func (m *Model) net() *netRanker {
	return &netRanker{weights: m.policy().Aligned(), book: m.policy().Book}
}

type netRanker struct {
	weights *policy.Weights
	book    policy.Book
	net     policy.Net
	tallies []policy.Tally
	ranking Ranking
}

func (n *netRanker) Rank(l *Line) (*Ranking, error) {
	if n.ranking.list(l) {
		n.conclude(l, n.score(l, policy.Narrow))
	}
	return &n.ranking, nil
}

func (n *netRanker) score(l *Line, b policy.Breadth) []int32 {
	n.tallies = n.book.Find(n.tallies[:0], &l.Position, &l.past, len(n.ranking.Moves))
	return n.net.Score(n.weights, &l.Position, &l.past, n.ranking.Moves, b)
}

func (n *netRanker) conclude(l *Line, logits []int32) {
	r := &n.ranking
	r.weigh(logits)
	r.Total = policy.BlendBook(r.Weights, r.Total, n.tallies, &l.Position, &l.past)
}

// A Search is an engine, and how to use it.
type Search struct {
	Engine *engine.Engine
	Depth  int
}

func (s Search) knight() engine.Score { return s.Engine.Identity().Knight }

// Engine returns the ranker of the engine codec: Net, corrected by an engine's
// scores for the likely moves. Answers depend on earlier questions, so a
// decoder must rank the same lines in the same order after Engine.NewGame.
func (m *Model) Engine(s Search) Ranker { return &engineRanker{netRanker: *m.net(), search: s} }

// wellKnown is how often the book must have seen a position to need no engine.
const wellKnown = 30

type engineRanker struct {
	netRanker
	search  Search
	judge   policy.Judge
	asked   []board.Move
	scores  []engine.Score
	shallow []int32
}

func (e *engineRanker) Rank(l *Line) (*Ranking, error) {
	r := &e.ranking
	if !r.list(l) {
		return r, nil
	}
	logits := e.score(l, policy.Wide)
	if chosen := e.judge.Choose(logits, l.past.Ratings[l.Position.Turn()]); chosen != nil && policy.Sum(e.tallies) < wellKnown && engine.CanScore(&l.Position) {
		e.asked = e.asked[:0]
		for _, i := range chosen {
			e.asked = append(e.asked, r.Moves[i])
		}
		var err error
		if logits, err = e.consult(l, chosen); err != nil {
			return nil, err
		}
	}
	e.conclude(l, logits)
	return r, nil
}

// consult returns the logits that the engine's scores lead to. A deeper search
// prunes, and so misjudges other moves than depth 1 does: a blend of the two
// is better than either.
func (e *engineRanker) consult(l *Line, chosen []uint16) ([]int32, error) {
	logits, err := e.verdict(l, chosen, 1)
	if err != nil || e.search.Depth == 1 {
		return logits, err
	}
	e.shallow = append(e.shallow[:0], logits...)
	if logits, err = e.verdict(l, chosen, e.search.Depth); err != nil {
		return nil, err
	}
	share := policy.DeepShare(e.search.Depth)
	for i, shallow := range e.shallow {
		logits[i] = shallow + (logits[i]-shallow)*share>>4
	}
	return logits, nil
}

func (e *engineRanker) verdict(l *Line, chosen []uint16, depth int) ([]int32, error) {
	if err := e.ask(l, e.asked, depth); err != nil {
		return nil, err
	}
	return e.judge.Score(e.weights, &e.net, &l.Position, &l.past, e.ranking.Moves, chosen, e.scores, e.search.knight()), nil
}

func (e *engineRanker) ask(l *Line, moves []board.Move, depth int) error {
	e.scores = slices.Grow(e.scores[:0], len(moves))[:len(moves)]
	return e.search.Engine.Score(&l.Position, moves, depth, e.scores)
}

// EngineScores returns a ranker for comparison. It weighs the moves by an
// engine's scores, through a small network with no other knowledge of chess.
func (m *Model) EngineScores(s Search) Ranker {
	return &scoresRanker{engineRanker{netRanker: *m.net(), search: s}}
}

type scoresRanker struct{ engineRanker }

func (s *scoresRanker) Rank(l *Line) (*Ranking, error) {
	r := &s.ranking
	switch {
	case !r.list(l):
	case !engine.CanScore(&l.Position):
		r.weigh(make([]int32, len(r.Moves)))
	default:
		if err := s.ask(l, r.Moves, s.search.Depth); err != nil {
			return nil, err
		}
		r.weigh(s.judge.ScoreBlind(s.weights, s.scores, s.search.knight()))
	}
	return r, nil
}
