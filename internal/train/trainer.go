package train

import (
	"math/rand/v2"
	"sync"

	"github.com/ccompress/ccompress/internal/codec/policy"
)

// A task is the training of one network.
type task struct {
	name      string
	tables    []policy.TableID
	batch     int     // games a step
	rateScale float32 // scales each table's learning rate
	// loss returns the bits that the worker's sample costs. With backward, it also
	// adds to the worker's gradients.
	loss func(w *worker, backward bool) float64
}

var fastTask = task{
	name: "fast", tables: []policy.TableID{policy.FastLinear}, batch: 256, rateScale: 1,
	loss: func(w *worker, backward bool) (bits float64) {
		s := &w.sample
		w.grads, bits = softmax(w.grads, w.fast.Logits(w.weights, &s.position, &s.past, s.moves), s.played)
		if backward {
			w.backwardFast()
		}
		return bits
	},
}

var netTask = task{
	name: "net", batch: 96, rateScale: 1,
	tables: []policy.TableID{
		policy.Stage1Linear, policy.PositionEmbedding, policy.SquareEmbedding, policy.Stage2Projection,
		policy.RelativeEmbedding, policy.Stage2Input, policy.Stage2Hidden, policy.Stage2Output,
	},
	loss: func(w *worker, backward bool) (bits float64) {
		s := &w.sample
		w.grads, bits = softmax(w.grads, w.net.Logits(w.weights, &s.position, &s.past, s.moves, policy.TrainingBeam), s.played)
		if backward {
			w.backwardNet(s.played)
		}
		return bits
	},
}

// A step takes every stride-th ply of its games, since neighboring plies are
// too alike to make a good batch. An epoch is thus stride passes over the games.
const stride = 2

// A trainer carries out one task.
type trainer struct {
	task
	weights *policy.Weights
	states  [policy.NumTables]state
	workers []*worker
	games   []*game
	seed    uint64
}

func newTrainer(task task, weights *policy.Weights, games []*game, threads int, seed uint64, scratch bool) *trainer {
	t := &trainer{task: task, weights: weights, games: games, seed: seed}
	t.batch = min(t.batch, len(games))
	var random *rand.Rand
	if scratch {
		random = rand.New(rand.NewPCG(seed, 0))
	}
	for _, id := range task.tables {
		t.states[id] = newState(id, weights[id], random)
	}
	for range threads {
		w := &worker{trainer: t}
		for _, id := range task.tables {
			w.gradients[id] = newGradient(policy.TableDims[id])
		}
		t.workers = append(t.workers, w)
	}
	return t
}

func (t *trainer) steps(epochs float64) int {
	return max(1, int(epochs*stride*float64(len(t.games))/float64(t.batch)))
}

// parallel runs f on every worker. Their shards are fixed, so that a run
// repeats.
func (t *trainer) parallel(f func(shard int, w *worker)) {
	var group sync.WaitGroup
	for shard, w := range t.workers {
		group.Go(func() { f(shard, w) })
	}
	group.Wait()
}

// step trains on one batch. The learning rate warms up, and then decays
// linearly to zero.
func (t *trainer) step(step, steps int, rateScale float32) {
	t.parallel(func(shard int, w *worker) {
		for i := shard; i < t.batch; i += len(t.workers) {
			visit := step*t.batch + i
			w.trainOn(t.games[visit%len(t.games)], visit)
		}
	})
	warmUp := min(1, float32(step+1)/min(300, float32(steps)/10+1))
	rateScale *= t.rateScale * warmUp * (1 - float32(step)/float32(steps))
	t.parallel(func(shard int, _ *worker) {
		for _, id := range t.tables {
			t.update(id, shard, rateScale)
		}
	})
}

// trainOn adds the gradients of some plies of a game. It drops out the ratings,
// time control and result now and then, since files may lack any of them.
func (w *worker) trainOn(g *game, visit int) {
	w.random.Seed(w.seed, uint64(visit))
	past, roll := g.past, w.random.Uint64()
	if roll%16 == 0 {
		past.Ratings = [2]int{}
	}
	if roll>>8%8 == 0 || roll%32 == 0 {
		past.Seconds = 0
	}
	if roll>>16%16 == 0 || roll%64 == 0 {
		past.Outcome = 0
	}
	first := (int(g.id>>40) + 3*(visit/len(w.games))) % stride
	w.sample.walk(g, past, first, stride, func() { w.loss(w, true) })
}

// A Loss is what the moves of some games cost.
type Loss struct {
	Bits  float64
	Plies int
}

// PerPly returns the mean cost in bits.
func (l Loss) PerPly() float64 { return l.Bits / float64(max(l.Plies, 1)) }

// evaluate returns the loss on the given games, for each source.
func (t *trainer) evaluate(games []*game, sources int) []Loss {
	bits := make([]float64, len(games))
	t.parallel(func(shard int, w *worker) {
		for i := shard; i < len(games); i += len(t.workers) {
			w.sample.walk(games[i], games[i].past, 0, 1, func() { bits[i] += t.loss(w, false) })
		}
	})
	losses := make([]Loss, sources)
	for i, g := range games {
		losses[g.source].Bits += bits[i]
		losses[g.source].Plies += len(g.moves)
	}
	return losses
}
