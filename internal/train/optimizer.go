package train

import (
	"math"
	"math/rand/v2"

	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/nn"
	"github.com/ccompress/ccompress/internal/codec/policy"
	"github.com/ccompress/ccompress/internal/sys/hugepage"
)

// hyperparameters say how one table is initialized and updated, in units of its
// 8-bit weights.
type hyperparameters struct {
	mean, stddev float64 // of the starting weights
	learningRate float32
	epsilon      float32 // gradients well below this take smaller steps, which steadies rare rows
	weightDecay  float32
}

var (
	linearLayer = hyperparameters{learningRate: 0.5, epsilon: 0.025, weightDecay: 2e-4}
	inputLayer  = hyperparameters{mean: 0.5, stddev: 4, learningRate: 0.45, epsilon: 0.0015, weightDecay: 2e-4}
	hiddenLayer = hyperparameters{stddev: 12, learningRate: 0.22, epsilon: 1e-4, weightDecay: 2e-4}
	outputLayer = hyperparameters{stddev: 6, learningRate: 0.12, epsilon: 1e-4, weightDecay: 1e-4}

	hyperparametersOf = [policy.NumTables]hyperparameters{
		policy.FastLinear: linearLayer, policy.Stage1Linear: linearLayer,
		policy.PositionEmbedding: {mean: 1, stddev: 8, learningRate: 0.4, epsilon: 0.0005, weightDecay: 2e-4},
		policy.SquareEmbedding:   {stddev: 6, learningRate: 0.45, epsilon: 0.0015, weightDecay: 2e-4},
		policy.Stage2Projection:  hiddenLayer, policy.RescorerProjection: hiddenLayer,
		policy.RelativeEmbedding: {stddev: 1, learningRate: 0.3, epsilon: 0.0015, weightDecay: 4e-4},
		policy.Stage2Input:       inputLayer, policy.Stage2Hidden: hiddenLayer, policy.Stage2Output: outputLayer,
		policy.RescorerInput: inputLayer, policy.RescorerHidden: hiddenLayer, policy.RescorerOutput: outputLayer,
		policy.ScoresOnlyInput: inputLayer, policy.ScoresOnlyHidden: hiddenLayer, policy.ScoresOnlyOutput: outputLayer,
	}
)

// A state is Adam's state for one table: the weights before quantization, and
// the moving averages of their gradients and of those squared.
type state struct{ Exact, Mean, Square []float32 }

// newState starts from the table's weights, or replaces them with random ones.
func newState(id policy.TableID, table nn.Table, random *rand.Rand) state {
	s := state{hugepage.Alloc[float32](len(table)), hugepage.Alloc[float32](len(table)), hugepage.Alloc[float32](len(table))}
	for i := range table {
		if random != nil {
			table[i] = byte(int8(math.Round(hyperparametersOf[id].mean + hyperparametersOf[id].stddev*random.NormFloat64())))
		}
		s.Exact[i] = float32(int8(table[i]))
	}
	return s
}

// A gradient is one worker's sum for one table, over its shard of a batch.
type gradient struct {
	sums    []float32
	touched []bool // by row
}

func newGradient(dims policy.Dims) gradient {
	return gradient{hugepage.Alloc[float32](dims.Size()), make([]bool, dims.Rows)}
}

// add adds in, times each scale, to the given rows counted from base.
func (g *gradient) add(in []float32, base int, rows []uint16, scales []float32) {
	nn.ScatterAdd(g.sums[base*len(in):], in, rows, scales)
	touched := g.touched[base:]
	for _, r := range rows {
		touched[r] = true
	}
}

// addLinear adds a move's gradient to the single weights that sum to its logit.
func (g *gradient) addLinear(indexes []uint32, grad float32) {
	grad *= features.WeightScale * perLogit
	for _, index := range indexes {
		g.sums[index] += grad
		g.touched[index/nn.VectorWidth] = true
	}
}

// ones are the scales that change nothing.
var ones = func() (scales [1024]float32) {
	for i := range scales {
		scales[i] = 1
	}
	return scales
}()

// update applies the workers' gradients to one shard of a table's rows. It is a
// sparse update: rows that the batch did not use stay as they are.
func (t *trainer) update(id policy.TableID, shard int, rateScale float32) {
	dims, h, s := policy.TableDims[id], hyperparametersOf[id], t.states[id]
	adam := nn.Adam{LearningRate: h.learningRate * rateScale, MeanRate: 0.15, SquareRate: 0.01, Epsilon: h.epsilon, DecayFactor: 1 - h.weightDecay*rateScale}
	for row := dims.Rows * shard / len(t.workers); row < dims.Rows*(shard+1)/len(t.workers); row++ {
		from, to := row*dims.Width, (row+1)*dims.Width
		var total []float32
		for _, w := range t.workers {
			g := &w.gradients[id]
			if !g.touched[row] {
				continue
			}
			g.touched[row] = false
			if total == nil {
				total = g.sums[from:to]
				continue
			}
			nn.GatherAdd(total, g.sums[from:to], policy.DenseRows[:1], ones[:])
			clear(g.sums[from:to])
		}
		if total != nil {
			nn.AdamStep(&adam, t.weights[id][from:to], s.Exact[from:to], s.Mean[from:to], s.Square[from:to], total)
		}
	}
}
