package policy

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/nn"
)

// asking picks the moves that the engine scores; its time grows with their
// number. Engines play many good moves that the net overlooks.
func asking(rating int) Breadth {
	const superhuman = 2950
	if rating >= superhuman {
		return Breadth{40, 12 << 8}
	}
	return Breadth{22, 17 << 7}
}

// DeepShare returns how much a deeper search counts beside that to depth 1, in
// sixteenths.
func DeepShare(depth int) int32 { return int32(min(1+depth*3/2, 10)) }

// Rows of a judge's table. A loss is how far a score falls below the best.
const (
	losses  = 20
	leads   = 2*losses - 1
	places  = 8
	chances = 24

	ratingRows  = 0
	speedRows   = ratingRows + features.RatingClasses*losses
	kindRows    = speedRows + features.SpeedClasses*losses
	outcomeRows = kindRows + 14*losses
	chanceRows  = outcomeRows + 4*7
	placesRows  = chanceRows + chances*losses
	favorRows   = placesRows + places*places
	placeRows   = favorRows + 4*leads
	bestRows    = placeRows + places*losses
	scoreRows   = bestRows + 7*losses
	marginRows  = scoreRows + leads + 2
	meanRows    = marginRows + 2*losses
	verdictRows = meanRows + leads
)

// A Judge turns an engine's scores into logits.
type Judge struct {
	Verdicts []Tower
	podium   podium
	scores   []int
	logits   []int32
}

// Choose returns the moves that are worth an engine's time, the likeliest
// first, given the net's logits and the mover's rating. There are none when the
// net is sure.
func (j *Judge) Choose(logits []int32, rating int) []uint16 {
	asked := j.podium.pick(logits, asking(rating))
	if len(asked) < 2 {
		return nil
	}
	return asked
}

// Score corrects the logits of the net's last run by the scores of the moves
// chosen. Knight is the engine's score for being a knight up.
func (j *Judge) Score(w *Weights, net *Net, p *board.Position, past *features.Past, moves []board.Move,
	asked []uint16, scores []engine.Score, knight engine.Score) []int32 {
	j.logits = append(j.logits[:0], net.final...)
	top, total := j.logits[asked[0]], uint64(0)
	for _, logit := range j.logits {
		total += uint64(coder.Decay(int(top - logit)))
	}
	f := j.survey(scores, knight, func(i int) int { return int(coder.Decay(int(top-j.logits[asked[i]])) >> 14) })

	for i, index := range asked {
		v, m, score := &j.Verdicts[i], moves[index], j.scores[i]
		loss, place := lossClass(f.best-score), j.place(i)
		chance := min((coder.Log2(total)-30<<8+int(top-j.logits[index])+64)>>7, chances-1)
		kind := int(p.At(m.From()).Kind())
		if p.At(m.To()) != board.NoPiece {
			kind += 7
		}
		v.Move, v.Rows = int(index), append(f.describe(v.Rows[:0], score, place),
			uint16(ratingRows+past.RatingClass(p.Turn())*losses+loss),
			uint16(speedRows+past.SpeedClass()*losses+loss),
			uint16(kindRows+kind*losses+loss),
			uint16(outcomeRows+int(past.Outcome.For(p.Turn()))*7+standingClass(score)),
			uint16(chanceRows+chance*losses+loss),
			uint16(placesRows+placeClass(i)*places+place),
			uint16(favorRows+chance/6*leads+leadClass(score-j.scores[0])))
		nn.Prefetch(w[JudgeInput], v.Rows, TowerWidth)
		clear(v.sums[:])
		if look := net.LookAt(v.Move); look != nil {
			nn.DotRows(v.sums[:], look.Activations[:], w[Opinion], Consecutive[:], ContextShift)
		}
	}
	runTowers(j.logits, j.Verdicts, w, JudgeInput)
	return j.logits
}

// ScoreBlind returns logits from the scores of all legal moves and nothing else.
func (j *Judge) ScoreBlind(w *Weights, scores []engine.Score, knight engine.Score) []int32 {
	j.logits = resize(j.logits, len(scores))
	f := j.survey(scores, knight, func(int) int { return 1 })
	for i, score := range j.scores {
		v := &j.Verdicts[i]
		v.Move, v.Rows = i, f.describe(v.Rows[:0], score, j.place(i))
		clear(v.sums[:])
	}
	clear(j.logits)
	runTowers(j.logits, j.Verdicts, w, BlindInput)
	return j.logits
}

// A field sums up the scores of the moves in question.
type field struct{ best, second, mean int }

// Scores are brought to a scale on which a knight is 300, whatever the engine.
const (
	knightWorth = 300
	mateWorth   = 4000
	maxWorth    = 2000
)

func (j *Judge) survey(scores []engine.Score, knight engine.Score, weight func(i int) int) field {
	j.Verdicts, j.scores = resize(j.Verdicts, len(scores)), j.scores[:0]
	f := field{best: -mateWorth, second: -mateWorth}
	var sum, total int64
	for i, raw := range scores {
		score := worth(raw, knight)
		j.scores = append(j.scores, score)
		f.best, f.second = max(f.best, score), max(f.second, min(f.best, score))
		sum, total = sum+int64(weight(i))*int64(score), total+int64(weight(i))
	}
	f.mean = int(sum / total)
	return f
}

func worth(s, knight engine.Score) int {
	switch {
	case s > engine.MaxCentipawns:
		return mateWorth - 100*int(min(engine.Mate-s, 15))
	case s < -engine.MaxCentipawns:
		return -mateWorth + 100*int(min(max(engine.Mate+s, 0), 15))
	}
	return int(min(max(int64(s)*knightWorth/int64(knight), -maxWorth), maxWorth))
}

// place returns the class of a move's place among the scores.
func (j *Judge) place(i int) int {
	better := 0
	for _, score := range j.scores {
		if score > j.scores[i] {
			better++
		}
	}
	return placeClass(better)
}

func (f field) describe(rows []uint16, score, place int) []uint16 {
	loss := lossClass(f.best - score)
	return append(rows,
		uint16(placeRows+place*losses+loss),
		uint16(bestRows+standingClass(f.best)*losses+loss),
		uint16(scoreRows+leadClass(score)+features.Bucket(score, -maxWorth, maxWorth+1)),
		uint16(marginRows+min(place, 1)*losses+lossClass(f.best-f.second)),
		uint16(meanRows+leadClass(score-f.mean)))
}

const greatestLoss = 1500

var lossClasses = func() (classes [greatestLoss + 1]uint8) {
	for loss := range classes {
		classes[loss] = uint8(features.Bucket(loss, 1, 3, 5, 8, 11, 15, 20, 26, 33, 42, 54, 70, 92, 125, 175, 250, 370, 600, greatestLoss))
	}
	return classes
}()

func lossClass(loss int) int { return int(lossClasses[min(max(loss, 0), greatestLoss)]) }

func leadClass(lead int) int {
	if lead < 0 {
		return losses - 1 - lossClass(-lead)
	}
	return losses - 1 + lossClass(lead)
}

func placeClass(place int) int { return features.Bucket(place, 1, 2, 3, 4, 6, 9, 14) }

func standingClass(score int) int { return features.Bucket(score, -400, -150, -50, 50, 150, 400) }
