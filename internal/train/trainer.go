package train

import (
	"math/rand/v2"
	"sync"

	"github.com/ccompress/ccompress/internal/codec/policy"
)

// A course is the training of one model.
type course struct {
	name   string
	tables []policy.ID
	batch  int     // games a step
	pace   float32 // scales the recipes' rates
	// study returns the bits that the worker's sample costs, and, when
	// learning, adds to the worker's gradients.
	study func(w *worker, learn bool) float64
}

var fastCourse = course{
	name: "fast", tables: []policy.ID{policy.Glimpse}, batch: 256, pace: 1,
	study: func(w *worker, learn bool) (bits float64) {
		s := &w.sample
		w.slopes, bits = softmax(w.slopes, w.fast.Score(w.weights, &s.position, &s.past, s.moves), s.played)
		if learn {
			w.backGlimpses()
		}
		return bits
	},
}

var netCourse = course{
	name: "net", batch: 96, pace: 1,
	tables: []policy.ID{
		policy.Glance, policy.Position, policy.Square, policy.Context,
		policy.Neighbor, policy.LookInput, policy.LookHidden, policy.LookOutput,
	},
	study: func(w *worker, learn bool) (bits float64) {
		s := &w.sample
		w.slopes, bits = softmax(w.slopes, w.net.Score(w.weights, &s.position, &s.past, s.moves, policy.Studious), s.played)
		if learn {
			w.backNet(s.played)
		}
		return bits
	},
}

// A step takes every stride-th ply of its games, since neighbouring plies are
// too alike to make a good batch. An epoch is thus stride passes over the games.
const stride = 2

// A trainer takes one model through its course.
type trainer struct {
	course
	weights *policy.Weights
	states  [policy.Tables]state
	workers []*worker
	games   []*game
	seed    uint64
}

func newTrainer(c course, weights *policy.Weights, games []*game, threads int, seed uint64, scratch bool) *trainer {
	t := &trainer{course: c, weights: weights, games: games, seed: seed}
	t.batch = min(t.batch, len(games))
	var random *rand.Rand
	if scratch {
		random = rand.New(rand.NewPCG(seed, 0))
	}
	for _, id := range c.tables {
		t.states[id] = newState(id, weights[id], random)
	}
	for range threads {
		w := &worker{trainer: t}
		for _, id := range c.tables {
			w.gradients[id] = newGradient(policy.Shapes[id])
		}
		t.workers = append(t.workers, w)
	}
	return t
}

func (t *trainer) steps(epochs float64) int {
	return max(1, int(epochs*stride*float64(len(t.games))/float64(t.batch)))
}

// together runs f on every worker. Their shares are fixed, so that a run repeats.
func (t *trainer) together(f func(share int, w *worker)) {
	var group sync.WaitGroup
	for share, w := range t.workers {
		group.Go(func() { f(share, w) })
	}
	group.Wait()
}

// step learns from one batch. The rate rises at first, and then falls to zero.
func (t *trainer) step(step, steps int, pace float32) {
	t.together(func(share int, w *worker) {
		for i := share; i < t.batch; i += len(t.workers) {
			visit := step*t.batch + i
			w.learn(t.games[visit%len(t.games)], visit)
		}
	})
	warmUp := min(1, float32(step+1)/min(300, float32(steps)/10+1))
	pace *= t.pace * warmUp * (1 - float32(step)/float32(steps))
	t.together(func(share int, _ *worker) {
		for _, id := range t.tables {
			t.update(id, share, pace)
		}
	})
}

// learn studies some plies of a game, now and then with a fact about it
// hidden, since files may lack any of them.
func (w *worker) learn(g *game, visit int) {
	w.dice.Seed(w.seed, uint64(visit))
	past, dice := g.past, w.dice.Uint64()
	if dice%16 == 0 {
		past.Ratings = [2]int{}
	}
	if dice>>8%8 == 0 || dice%32 == 0 {
		past.Seconds = 0
	}
	if dice>>16%16 == 0 || dice%64 == 0 {
		past.Outcome = 0
	}
	first := (int(g.id>>40) + 3*(visit/len(w.games))) % stride
	w.sample.walk(g, past, first, stride, func() { w.study(w, true) })
}

// A Loss is what the moves of some games cost.
type Loss struct {
	Bits  float64
	Plies int
}

// PerPly returns the mean cost in bits.
func (l Loss) PerPly() float64 { return l.Bits / float64(max(l.Plies, 1)) }

// measure returns the loss on the given games, for each source.
func (t *trainer) measure(games []*game, sources int) []Loss {
	bits := make([]float64, len(games))
	t.together(func(share int, w *worker) {
		for i := share; i < len(games); i += len(t.workers) {
			w.sample.walk(games[i], games[i].past, 0, 1, func() { bits[i] += t.study(w, false) })
		}
	})
	losses := make([]Loss, sources)
	for i, g := range games {
		losses[g.source].Bits += bits[i]
		losses[g.source].Plies += len(g.moves)
	}
	return losses
}
