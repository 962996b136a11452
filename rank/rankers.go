package rank

import (
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/policy"
)

// Fast returns the ranker of the fast codec: a linear model of four features a
// move.
func (m *Model) Fast() Ranker { return &fastRanker{weights: &m.policy().Stored} }

type fastRanker struct {
	weights *policy.Weights
	fast    policy.Fast
	ranking Ranking
}

func (f *fastRanker) Rank(l *Line) (*Ranking, error) {
	r := &f.ranking
	if r.listMoves(l) {
		r.setWeights(f.fast.Logits(f.weights, &l.Position, &l.past, r.Moves))
	}
	return r, nil
}

// Net returns the ranker of the net codec: a policy network and an opening
// book.
func (m *Model) Net() Ranker { return m.net() }

func (m *Model) net() *netRanker {
	return &netRanker{weights: m.policy().Aligned(), book: m.policy().Book}
}

type netRanker struct {
	weights *policy.Weights
	book    policy.Book
	net     policy.Net
	counts  []policy.MoveCount
	ranking Ranking
}

func (n *netRanker) Rank(l *Line) (*Ranking, error) {
	if n.ranking.listMoves(l) {
		n.finish(l, n.forward(l, policy.NetBeam))
	}
	return &n.ranking, nil
}

// forward probes the book, and returns the network's logits.
func (n *netRanker) forward(l *Line, b policy.Beam) []int32 {
	n.counts = n.book.Find(n.counts[:0], &l.Position, &l.past, len(n.ranking.Moves))
	return n.net.Logits(n.weights, &l.Position, &l.past, n.ranking.Moves, b)
}

// finish turns logits into weights, and interpolates the book's counts.
func (n *netRanker) finish(l *Line, logits []int32) {
	r := &n.ranking
	r.setWeights(logits)
	r.Total = policy.InterpolateBook(r.Weights, r.Total, n.counts, &l.Position, &l.past)
}

// A Search is an engine, and how to use it.
type Search struct {
	Engine *engine.Engine
	Depth  int
}

func (s Search) knight() engine.Score { return s.Engine.Identity().Knight }

// Engine returns the ranker of the engine codec: Net, corrected by an engine's
// scores for the likely moves. Those depend on what earlier searches left in
// the engine's hash table, so a decoder must rank the same lines in the same
// order after Engine.NewGame.
func (m *Model) Engine(s Search) Ranker { return &engineRanker{netRanker: *m.net(), search: s} }

// bookSuffices is how often the book must have seen a position to need no engine.
const bookSuffices = 30

type engineRanker struct {
	netRanker
	search         Search
	rescorer       policy.Rescorer
	candidateMoves []board.Move
	scores         []engine.Score
	shallow        []int32
}

func (e *engineRanker) Rank(l *Line) (*Ranking, error) {
	r := &e.ranking
	if !r.listMoves(l) {
		return r, nil
	}
	logits := e.forward(l, policy.EngineBeam)
	if candidates := e.rescorer.Candidates(logits, l.past.Ratings[l.Position.Turn()]); candidates != nil && policy.TotalCount(e.counts) < bookSuffices && engine.CanScore(&l.Position) {
		e.candidateMoves = e.candidateMoves[:0]
		for _, i := range candidates {
			e.candidateMoves = append(e.candidateMoves, r.Moves[i])
		}
		var err error
		if logits, err = e.rescore(l, candidates); err != nil {
			return nil, err
		}
	}
	e.finish(l, logits)
	return r, nil
}

// rescore returns the logits that the engine's scores lead to. A deeper search
// prunes, and so errs on other moves than depth 1 does: interpolating the two
// is better than either.
func (e *engineRanker) rescore(l *Line, candidates []uint16) ([]int32, error) {
	logits, err := e.rescoreAt(l, candidates, 1)
	if err != nil || e.search.Depth == 1 {
		return logits, err
	}
	e.shallow = append(e.shallow[:0], logits...)
	if logits, err = e.rescoreAt(l, candidates, e.search.Depth); err != nil {
		return nil, err
	}
	lambda := policy.DeepLambda(e.search.Depth)
	for i, shallow := range e.shallow {
		logits[i] = shallow + (logits[i]-shallow)*lambda>>4
	}
	return logits, nil
}

func (e *engineRanker) rescoreAt(l *Line, candidates []uint16, depth int) ([]int32, error) {
	if err := e.score(l, e.candidateMoves, depth); err != nil {
		return nil, err
	}
	return e.rescorer.Rescore(e.weights, &e.net, &l.Position, &l.past, e.ranking.Moves, candidates, e.scores, e.search.knight()), nil
}

func (e *engineRanker) score(l *Line, moves []board.Move, depth int) error {
	e.scores = slices.Grow(e.scores[:0], len(moves))[:len(moves)]
	return e.search.Engine.Score(&l.Position, moves, depth, e.scores)
}

// EngineScores returns a ranker that weighs the moves by an engine's scores,
// through a small network with no other knowledge of chess.
//
// Deprecated: It serves only as a baseline in "ccompress compare".
// [Model.Engine] is faster and predicts better.
func (m *Model) EngineScores(s Search) Ranker {
	return &scoresOnlyRanker{engineRanker{netRanker: *m.net(), search: s}}
}

type scoresOnlyRanker struct{ engineRanker }

func (s *scoresOnlyRanker) Rank(l *Line) (*Ranking, error) {
	r := &s.ranking
	switch {
	case !r.listMoves(l):
	case !engine.CanScore(&l.Position):
		r.setWeights(make([]int32, len(r.Moves)))
	default:
		if err := s.score(l, r.Moves, s.search.Depth); err != nil {
			return nil, err
		}
		r.setWeights(s.rescorer.ScoresOnlyLogits(s.weights, s.scores, s.search.knight()))
	}
	return r, nil
}
