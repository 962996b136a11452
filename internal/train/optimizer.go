package train

import (
	"math"
	"math/rand/v2"

	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/nn"
	"github.com/ccompress/ccompress/internal/codec/policy"
	"github.com/ccompress/ccompress/internal/sys/hugepage"
)

// A recipe tells how one table starts and learns, in units of its 8-bit weights.
type recipe struct {
	mean, spread float64 // of the starting weights
	rate         float32
	epsilon      float32 // gradients well below this take smaller steps, which steadies rare rows
	decay        float32
}

var (
	glanceRecipe = recipe{rate: 0.5, epsilon: 0.025, decay: 2e-4}
	inputRecipe  = recipe{mean: 0.5, spread: 4, rate: 0.45, epsilon: 0.0015, decay: 2e-4}
	hiddenRecipe = recipe{spread: 12, rate: 0.22, epsilon: 1e-4, decay: 2e-4}
	outputRecipe = recipe{spread: 6, rate: 0.12, epsilon: 1e-4, decay: 1e-4}

	recipes = [policy.Tables]recipe{
		policy.Glimpse: glanceRecipe, policy.Glance: glanceRecipe,
		policy.Position: {mean: 1, spread: 8, rate: 0.4, epsilon: 0.0005, decay: 2e-4},
		policy.Square:   {spread: 6, rate: 0.45, epsilon: 0.0015, decay: 2e-4},
		policy.Context:  hiddenRecipe, policy.Opinion: hiddenRecipe,
		policy.Neighbor:  {spread: 1, rate: 0.3, epsilon: 0.0015, decay: 4e-4},
		policy.LookInput: inputRecipe, policy.LookHidden: hiddenRecipe, policy.LookOutput: outputRecipe,
		policy.JudgeInput: inputRecipe, policy.JudgeHidden: hiddenRecipe, policy.JudgeOutput: outputRecipe,
		policy.BlindInput: inputRecipe, policy.BlindHidden: hiddenRecipe, policy.BlindOutput: outputRecipe,
	}
)

// A state is what the optimiser knows of one table: the weights before
// rounding, and the running mean and mean square of their gradients.
type state struct{ Exact, Mean, Square []float32 }

// newState starts from the table's weights, or replaces them with random ones.
func newState(id policy.ID, table nn.Table, random *rand.Rand) state {
	s := state{hugepage.Alloc[float32](len(table)), hugepage.Alloc[float32](len(table)), hugepage.Alloc[float32](len(table))}
	for i := range table {
		if random != nil {
			table[i] = byte(int8(math.Round(recipes[id].mean + recipes[id].spread*random.NormFloat64())))
		}
		s.Exact[i] = float32(int8(table[i]))
	}
	return s
}

// A gradient is one worker's sum for one table, over its share of a batch.
type gradient struct {
	sums    []float32
	touched []bool // by row
}

func newGradient(shape policy.Shape) gradient {
	return gradient{hugepage.Alloc[float32](shape.Size()), make([]bool, shape.Rows)}
}

// add adds in, times each scale, to the given rows counted from base.
func (g *gradient) add(in []float32, base int, rows []uint16, scales []float32) {
	nn.Scatter(g.sums[base*len(in):], in, rows, scales)
	touched := g.touched[base:]
	for _, r := range rows {
		touched[r] = true
	}
}

// addEntries adds a move's slope to the single weights that make its score.
func (g *gradient) addEntries(entries []uint32, slope float32) {
	slope *= features.Unit * perLogit
	for _, entry := range entries {
		g.sums[entry] += slope
		g.touched[entry/nn.Lanes] = true
	}
}

// ones scales nothing.
var ones = func() (scales [1024]float32) {
	for i := range scales {
		scales[i] = 1
	}
	return scales
}()

// update applies the workers' gradients to one share of a table's rows. Rows
// that the batch did not use keep still.
func (t *trainer) update(id policy.ID, share int, pace float32) {
	shape, r, s := policy.Shapes[id], recipes[id], t.states[id]
	adam := nn.Adam{Rate: r.rate * pace, Momentum: 0.15, Memory: 0.01, Epsilon: r.epsilon, Keep: 1 - r.decay*pace}
	for row := shape.Rows * share / len(t.workers); row < shape.Rows*(share+1)/len(t.workers); row++ {
		from, to := row*shape.Width, (row+1)*shape.Width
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
			nn.Gather(total, g.sums[from:to], policy.Consecutive[:1], ones[:])
			clear(g.sums[from:to])
		}
		if total != nil {
			nn.Step(&adam, t.weights[id][from:to], s.Exact[from:to], s.Mean[from:to], s.Square[from:to], total)
		}
	}
}
