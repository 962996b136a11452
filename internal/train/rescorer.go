package train

import (
	"context"

	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/nn"
	"github.com/ccompress/ccompress/internal/codec/policy"
)

// fitRescorers trains the two networks that read an engine's scores. Games come
// in order of preference: those that the policy network has not seen show its
// true errors.
func (r *run) fitRescorers(ctx context.Context, games []*game) error {
	games = takeEvenly(distinct(games), r.corpus.files, r.EnginePlies)
	if err := r.score(ctx, games); err != nil {
		return err
	}
	training, validation := holdBack(games, 11)
	knight := r.Pool.Identity().Knight
	r.Report("net, on the engine's games", newTrainer(task{loss: netTask.loss}, r.weights, training, r.Threads, r.Seed, false).evaluate(validation, r.corpus.files))
	if err := r.fit(ctx, rescorerTask(knight), training, validation); err != nil {
		return err
	}
	return r.fit(ctx, scoresOnlyTask(knight), training, validation)
}

// takeEvenly takes games of about so many plies, as evenly from each file as
// can be.
func takeEvenly(games []*game, files, plies int) (taken []*game) {
	waiting, given := make([][]*game, files), make([]int, files)
	for _, g := range games {
		waiting[g.source] = append(waiting[g.source], g)
	}
	for plies > 0 {
		next := -1
		for file := range waiting {
			if len(waiting[file]) > 0 && (next < 0 || given[file] < given[next]) {
				next = file
			}
		}
		if next < 0 {
			break
		}
		g := waiting[next][0]
		taken, waiting[next] = append(taken, g), waiting[next][1:]
		given[next], plies = given[next]+len(g.moves), plies-len(g.moves)
	}
	return taken
}

func rescorerTask(knight engine.Score) task {
	return task{
		name: "engine", batch: 24, rateScale: 1,
		tables: []policy.TableID{policy.RescorerProjection, policy.RescorerInput, policy.RescorerHidden, policy.RescorerOutput},
		loss: func(w *worker, backward bool) (bits float64) {
			s := &w.sample
			logits := w.net.Logits(w.weights, &s.position, &s.past, s.moves, policy.EngineBeam)
			all, candidates := s.game.scores[s.ply], w.rescorer.Candidates(logits, s.past.Ratings[s.position.Turn()])
			rescored := len(all) == len(s.moves) && candidates != nil
			if rescored {
				w.scores = w.scores[:0]
				for _, i := range candidates {
					w.scores = append(w.scores, all[i])
				}
				logits = w.rescorer.Rescore(w.weights, &w.net, &s.position, &s.past, s.moves, candidates, w.scores, knight)
			}
			w.grads, bits = softmax(w.grads, logits, s.played)
			if backward && rescored {
				w.backwardRescorer(policy.RescorerInput, w.backwardProjection)
			}
			return bits
		},
	}
}

func scoresOnlyTask(knight engine.Score) task {
	return task{
		name: "engine-scores", batch: 24, rateScale: 0.5,
		tables: []policy.TableID{policy.ScoresOnlyInput, policy.ScoresOnlyHidden, policy.ScoresOnlyOutput},
		loss: func(w *worker, backward bool) (bits float64) {
			s := &w.sample
			scores := s.game.scores[s.ply]
			if len(scores) != len(s.moves) {
				scores, backward = make([]engine.Score, len(s.moves)), false
			}
			w.grads, bits = softmax(w.grads, w.rescorer.ScoresOnlyLogits(w.weights, scores, knight), s.played)
			if backward {
				w.backwardRescorer(policy.ScoresOnlyInput, func(int, []float32) {})
			}
			return bits
		},
	}
}

// backwardRescorer hands the gradients of each head's first sums on to next.
func (w *worker) backwardRescorer(input policy.TableID, next func(move int, grads []float32)) {
	w.sparsify(w.grads)
	for i := range w.rescorer.Heads {
		if h := &w.rescorer.Heads[i]; w.grads[h.Move] != 0 {
			next(h.Move, w.backwardHead(input, h, w.grads[h.Move]))
		}
	}
}

// backwardProjection stops at the policy network's activations: its weights are
// frozen here.
func (w *worker) backwardProjection(move int, grads []float32) {
	if head := w.net.HeadOf(move); head != nil {
		nn.ToFloat(w.activations[:], head.Activations[:])
		w.backwardDotRows(policy.RescorerProjection, 0, policy.DenseRows[:], grads, policy.ProjectionShift, w.activations[:], w.transformedGrads[:len(w.activations)])
	}
}
