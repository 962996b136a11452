package policy

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/nn"
)

// candidateBeam limits the moves that the engine scores; its time grows with
// their number. Engines play many good moves that the network overlooks.
func candidateBeam(rating int) Beam {
	const superhuman = 2950
	if rating >= superhuman {
		return Beam{40, 12 << 8}
	}
	return Beam{22, 17 << 7}
}

// DeepLambda returns the interpolation weight of a deeper search's logits
// against those of depth 1, in sixteenths.
func DeepLambda(depth int) int32 { return int32(min(1+depth*3/2, 10)) }

// The numbers of buckets. A move's loss is its centipawn loss: how far its score
// falls below the best. A lead is a difference of scores with a sign.
const (
	lossBuckets      = 20
	leadBuckets      = 2*lossBuckets - 1
	rankBuckets      = 8
	surprisalBuckets = 24
)

// The groups of the rescorer's features. The last five need nothing but scores.
const (
	rescorerRating      = 0                                                   // the mover's rating, loss
	rescorerSpeed       = rescorerRating + features.RatingBuckets*lossBuckets // time control, loss
	rescorerKind        = rescorerSpeed + features.SpeedBuckets*lossBuckets   // kind and capture, loss
	rescorerResult      = rescorerKind + 14*lossBuckets                       // the game's result, score
	rescorerSurprisal   = rescorerResult + 4*7                                // surprisal by the network, loss
	rescorerRanks       = rescorerSurprisal + surprisalBuckets*lossBuckets    // rank by the network, rank by the engine
	rescorerFavorite    = rescorerRanks + rankBuckets*rankBuckets             // surprisal, lead over the network's first move
	rescorerRank        = rescorerFavorite + 4*leadBuckets                    // rank by the engine, loss
	rescorerBest        = rescorerRank + rankBuckets*lossBuckets              // the best score, loss
	rescorerScore       = rescorerBest + 7*lossBuckets                        // score, and whether it is a mate
	rescorerMargin      = rescorerScore + leadBuckets + 2                     // best or not, the best's lead over the second
	rescorerMean        = rescorerMargin + 2*lossBuckets                      // lead over the expected score
	numRescorerFeatures = rescorerMean + leadBuckets
)

// A Rescorer corrects logits by an engine's scores, with a Head for each move.
type Rescorer struct {
	Heads  []Head
	topK   topK
	scores []int
	logits []int32
}

// Candidates returns the moves that are worth an engine's time, the likeliest
// first, given the network's logits and the mover's rating. There are none when
// the network is sure.
func (r *Rescorer) Candidates(logits []int32, rating int) []uint16 {
	candidates := r.topK.find(logits, candidateBeam(rating))
	if len(candidates) < 2 {
		return nil
	}
	return candidates
}

// Rescore returns the logits of the network's last run, corrected by the scores
// of the candidates. Knight is the engine's score for being a knight up.
func (r *Rescorer) Rescore(w *Weights, net *Net, p *board.Position, past *features.Past, moves []board.Move,
	candidates []uint16, scores []engine.Score, knight engine.Score) []int32 {
	r.logits = append(r.logits[:0], net.logits...)
	top, total := r.logits[candidates[0]], uint64(0)
	for _, logit := range r.logits {
		total += uint64(coder.Decay(int(top - logit)))
	}
	summary := r.summarize(scores, knight, func(i int) int { return int(coder.Decay(int(top-r.logits[candidates[i]])) >> 14) })

	for i, index := range candidates {
		h, m, score := &r.Heads[i], moves[index], r.scores[i]
		loss, rank := lossBucket(summary.best-score), r.engineRank(i)
		surprisal := min((coder.Log2(total)-30<<8+int(top-r.logits[index])+64)>>7, surprisalBuckets-1)
		kind := int(p.At(m.From()).Kind())
		if p.At(m.To()) != board.NoPiece {
			kind += 7
		}
		h.Move, h.Features = int(index), append(summary.appendFeatures(h.Features[:0], score, rank),
			uint16(rescorerRating+past.RatingBucket(p.Turn())*lossBuckets+loss),
			uint16(rescorerSpeed+past.SpeedBucket()*lossBuckets+loss),
			uint16(rescorerKind+kind*lossBuckets+loss),
			uint16(rescorerResult+int(past.Outcome.For(p.Turn()))*7+scoreBucket(score)),
			uint16(rescorerSurprisal+surprisal*lossBuckets+loss),
			uint16(rescorerRanks+rankBucket(i)*rankBuckets+rank),
			uint16(rescorerFavorite+surprisal/6*leadBuckets+leadBucket(score-r.scores[0])))
		nn.Prefetch(w[RescorerInput], h.Features, HeadWidth)
		clear(h.sums[:])
		if head := net.HeadOf(h.Move); head != nil {
			nn.DotRows(h.sums[:], head.Activations[:], w[RescorerProjection], DenseRows[:], ProjectionShift)
		}
	}
	runHeads(r.logits, r.Heads, w, RescorerInput)
	return r.logits
}

// ScoresOnlyLogits returns logits from the scores of all legal moves and
// nothing else.
func (r *Rescorer) ScoresOnlyLogits(w *Weights, scores []engine.Score, knight engine.Score) []int32 {
	r.logits = resize(r.logits, len(scores))
	summary := r.summarize(scores, knight, func(int) int { return 1 })
	for i, score := range r.scores {
		h := &r.Heads[i]
		h.Move, h.Features = i, summary.appendFeatures(h.Features[:0], score, r.engineRank(i))
		clear(h.sums[:])
	}
	clear(r.logits)
	runHeads(r.logits, r.Heads, w, ScoresOnlyInput)
	return r.logits
}

// A scoreSummary describes the scores of all candidates.
type scoreSummary struct{ best, second, mean int }

// Scores are brought to a scale on which a knight is 300, whatever the engine.
const (
	knightScore = 300
	mateScore   = 4000
	maxScore    = 2000
)

// summarize normalizes the scores into r.scores, and makes room for their
// heads. The mean is a weighted one.
func (r *Rescorer) summarize(scores []engine.Score, knight engine.Score, weight func(i int) int) scoreSummary {
	r.Heads, r.scores = resize(r.Heads, len(scores)), r.scores[:0]
	summary := scoreSummary{best: -mateScore, second: -mateScore}
	var sum, total int64
	for i, raw := range scores {
		score := normalize(raw, knight)
		r.scores = append(r.scores, score)
		summary.best, summary.second = max(summary.best, score), max(summary.second, min(summary.best, score))
		sum, total = sum+int64(weight(i))*int64(score), total+int64(weight(i))
	}
	summary.mean = int(sum / total)
	return summary
}

func normalize(s, knight engine.Score) int {
	switch {
	case s > engine.MaxCentipawns:
		return mateScore - 100*int(min(engine.Mate-s, 15))
	case s < -engine.MaxCentipawns:
		return -mateScore + 100*int(ints.Clamp(engine.Mate+s, 0, 15))
	}
	return int(ints.Clamp(int64(s)*knightScore/int64(knight), -maxScore, maxScore))
}

// engineRank returns the bucket of a candidate's rank by score.
func (r *Rescorer) engineRank(i int) int {
	better := 0
	for _, score := range r.scores {
		if score > r.scores[i] {
			better++
		}
	}
	return rankBucket(better)
}

func (s scoreSummary) appendFeatures(active []uint16, score, rank int) []uint16 {
	loss := lossBucket(s.best - score)
	return append(active,
		uint16(rescorerRank+rank*lossBuckets+loss),
		uint16(rescorerBest+scoreBucket(s.best)*lossBuckets+loss),
		uint16(rescorerScore+leadBucket(score)+ints.Bucket(score, -maxScore, maxScore+1)),
		uint16(rescorerMargin+min(rank, 1)*lossBuckets+lossBucket(s.best-s.second)),
		uint16(rescorerMean+leadBucket(score-s.mean)))
}

const maxLoss = 1500

var lossBucketTable = func() (buckets [maxLoss + 1]uint8) {
	for loss := range buckets {
		buckets[loss] = uint8(ints.Bucket(loss, 1, 3, 5, 8, 11, 15, 20, 26, 33, 42, 54, 70, 92, 125, 175, 250, 370, 600, maxLoss))
	}
	return buckets
}()

func lossBucket(loss int) int { return int(lossBucketTable[ints.Clamp(loss, 0, maxLoss)]) }

func leadBucket(lead int) int {
	if lead < 0 {
		return lossBuckets - 1 - lossBucket(-lead)
	}
	return lossBuckets - 1 + lossBucket(lead)
}

func rankBucket(rank int) int { return ints.Bucket(rank, 1, 2, 3, 4, 6, 9, 14) }

func scoreBucket(score int) int { return ints.Bucket(score, -400, -150, -50, 50, 150, 400) }
