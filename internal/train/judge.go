package train

import (
	"context"

	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/nn"
	"github.com/ccompress/ccompress/internal/codec/policy"
)

// teachJudges trains the two models that read an engine's scores. Games come in
// order of preference: those that the net has not seen show its true errors.
func (r *run) teachJudges(ctx context.Context, games []*game) error {
	games = fairShare(distinct(games), r.corpus.files, r.EnginePlies)
	if err := r.score(ctx, games); err != nil {
		return err
	}
	studied, held := holdBack(games, 11)
	knight := r.Pool.Identity().Knight
	r.Report("net, on the engine's games", newTrainer(course{study: netCourse.study}, r.weights, studied, r.Threads, r.Seed, false).measure(held, r.corpus.files))
	if err := r.teach(ctx, judgeCourse(knight), studied, held); err != nil {
		return err
	}
	return r.teach(ctx, blindCourse(knight), studied, held)
}

// fairShare takes games of about so many plies, as evenly from each file as can be.
func fairShare(games []*game, files, plies int) (taken []*game) {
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

func judgeCourse(knight engine.Score) course {
	return course{
		name: "engine", batch: 24, pace: 1,
		tables: []policy.ID{policy.Opinion, policy.JudgeInput, policy.JudgeHidden, policy.JudgeOutput},
		study: func(w *worker, learn bool) (bits float64) {
			s := &w.sample
			logits := w.net.Score(w.weights, &s.position, &s.past, s.moves, policy.Wide)
			all, asked := s.game.scores[s.ply], w.judge.Choose(logits, s.past.Ratings[s.position.Turn()])
			judged := len(all) == len(s.moves) && asked != nil
			if judged {
				w.scores = w.scores[:0]
				for _, i := range asked {
					w.scores = append(w.scores, all[i])
				}
				logits = w.judge.Score(w.weights, &w.net, &s.position, &s.past, s.moves, asked, w.scores, knight)
			}
			w.slopes, bits = softmax(w.slopes, logits, s.played)
			if learn && judged {
				w.backVerdicts(policy.JudgeInput, w.backOpinion)
			}
			return bits
		},
	}
}

func blindCourse(knight engine.Score) course {
	return course{
		name: "engine-scores", batch: 24, pace: 0.5,
		tables: []policy.ID{policy.BlindInput, policy.BlindHidden, policy.BlindOutput},
		study: func(w *worker, learn bool) (bits float64) {
			s := &w.sample
			scores := s.game.scores[s.ply]
			if len(scores) != len(s.moves) {
				scores, learn = make([]engine.Score, len(s.moves)), false
			}
			w.slopes, bits = softmax(w.slopes, w.judge.ScoreBlind(w.weights, scores, knight), s.played)
			if learn {
				w.backVerdicts(policy.BlindInput, func(int, []float32) {})
			}
			return bits
		},
	}
}

// backVerdicts hands the slopes of each verdict's first sums on to further.
func (w *worker) backVerdicts(input policy.ID, further func(move int, slopes []float32)) {
	w.thin(w.slopes)
	for i := range w.judge.Verdicts {
		if v := &w.judge.Verdicts[i]; w.slopes[v.Move] != 0 {
			further(v.Move, w.backTower(input, v, w.slopes[v.Move]))
		}
	}
}

// backOpinion stops at the net's activations: the net is not retrained.
func (w *worker) backOpinion(move int, slopes []float32) {
	if look := w.net.LookAt(move); look != nil {
		nn.Widen(w.activations[:], look.Activations[:])
		w.backProducts(policy.Opinion, 0, policy.Consecutive[:], slopes, policy.ContextShift, w.activations[:], w.trunkBack[:len(w.activations)])
	}
}
