package policy

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/nn"
)

// A Beam says which moves go on to a costlier stage: at most so many of the
// best, and none whose logit is more than the gap below the first's. It trades
// bits for time.
type Beam struct {
	moves int
	gap   int32
}

// The beams of the second stage. Format 1 freezes NetBeam and EngineBeam.
var (
	NetBeam      = Beam{7, 4 << 8}
	TrainingBeam = Beam{10, 5 << 8}
	EngineBeam   = Beam{20, 8 << 8} // wide, as an engine is far slower anyway
)

// The second stage has one more group of features than package features gives
// it: the move's rank after the first stage, and its gap to the best.
const (
	gapBuckets      = 12
	numRankFeatures = 6 * gapBuckets
)

// Net is the policy network, a cascade of two stages.
//
// An NNUE-style accumulator sums the embeddings of the position's features,
// afresh for each position. The first stage gives every move the sum of its
// feature weights and of the dot products of the accumulator's output with its
// two square embeddings. The second plays the moves of the beam, and corrects
// the logit of each with a Head.
type Net struct {
	Extractor        features.Extractor
	PositionFeatures []uint16
	Accumulator      [AccumulatorWidth]int16
	Transformed      [TransformedWidth]uint8 // the accumulator's output
	SquareFeatures   []uint16                // each move's target, then each piece's origin
	Origins          []uint16                // for each move, where its origin is in SquareFeatures
	Stage1Logits     []int32
	RelativeFeatures []uint16
	Heads            []Head   // one for each move of the beam
	RelativeBases    []uint16 // for each head, what it adds to RelativeFeatures

	topK       topK
	products   []int16
	logits     []int32
	projection [HeadWidth]int16 // of Transformed; every head starts from it
}

// Logits returns the moves' logits, which are valid until the next call.
func (n *Net) Logits(w *Weights, p *board.Position, past *features.Past, moves []board.Move, b Beam) []int32 {
	n.Extractor.Reset(p, past)
	n.PositionFeatures = n.Extractor.AppendPosition(n.PositionFeatures[:0])
	nn.Prefetch(w[PositionEmbedding], n.PositionFeatures, AccumulatorWidth)
	n.Stage1Logits = resize(n.Stage1Logits, len(moves))
	n.Extractor.Stage1Logits(n.Stage1Logits, moves, (*[features.NumStage1]byte)(w[Stage1Linear]))
	n.addSquareProducts(w, moves)
	n.logits = append(n.logits[:0], n.Stage1Logits...)
	n.runStage2(w, moves, b)
	return n.logits
}

func (n *Net) addSquareProducts(w *Weights, moves []board.Move) {
	clear(n.Accumulator[:])
	nn.AddRows(n.Accumulator[:], w[PositionEmbedding], n.PositionFeatures)
	nn.PairwiseMul(n.Transformed[:], n.Accumulator[:])

	squares, origins := resize(n.SquareFeatures, 2*len(moves)), resize(n.Origins, len(moves))
	last := len(moves) - 1
	for i, m := range moves {
		squares[i] = n.Extractor.Target(m)
		origin := n.Extractor.Origin(m)
		if i == 0 || origin != squares[last] {
			last++
		}
		squares[last], origins[i] = origin, uint16(last)
	}
	n.SquareFeatures, n.Origins, n.products = squares[:last+1], origins, resize(n.products, last+1)
	nn.DotRows(n.products, n.Transformed[:], w[SquareEmbedding], n.SquareFeatures, SquareShift)
	for i, origin := range origins {
		n.Stage1Logits[i] += int32(n.products[i]) + int32(n.products[origin])
	}
}

func (n *Net) runStage2(w *Weights, moves []board.Move, b Beam) {
	top := n.topK.find(n.Stage1Logits, b)
	n.Heads, n.RelativeBases = resize(n.Heads, len(top)), resize(n.RelativeBases, len(top))
	n.RelativeFeatures = n.Extractor.AppendRelative(n.RelativeFeatures[:0])
	n.Extractor.PrepareStage2()
	nn.DotRows(n.projection[:], n.Transformed[:ProjectedWidth], w[Stage2Projection], DenseRows[:], ProjectionShift)

	for rank, i := range top {
		head, m := &n.Heads[rank], moves[i]
		base := n.Extractor.RelativeBase(m)
		nn.Prefetch(w[RelativeEmbedding][base*HeadWidth:], n.RelativeFeatures, HeadWidth)
		gap := int(n.Stage1Logits[top[0]] - n.Stage1Logits[i])
		if rank == 0 {
			gap = int(n.Stage1Logits[i] - n.Stage1Logits[top[min(1, len(top)-1)]])
		}
		rankFeature := features.NumStage2 + min(rank, 2+rank/3, 5)*gapBuckets + min((gap+127)>>7, gapBuckets-1)
		head.Features = n.Extractor.AppendStage2(append(head.Features[:0], uint16(rankFeature)), m)
		head.Move, head.Bucket = int(i), n.Extractor.HeadBucket(m)
		nn.Prefetch(w[Stage2Input], head.Features, HeadWidth)
		n.RelativeBases[rank] = uint16(base)
	}
	for i, base := range n.RelativeBases {
		head := &n.Heads[i]
		head.sums = n.projection
		nn.AddRows(head.sums[:], w[RelativeEmbedding][int(base)*HeadWidth:], n.RelativeFeatures)
	}
	runHeads(n.logits, n.Heads, w, Stage2Input)
}

// HeadOf returns a move's head from the last run, or nil if it was outside the
// beam.
func (n *Net) HeadOf(move int) *Head {
	for i := range n.Heads {
		if n.Heads[i].Move == move {
			return &n.Heads[i]
		}
	}
	return nil
}
