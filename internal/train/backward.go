package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/nn"
	"github.com/ccompress/ccompress/internal/codec/policy"
)

// Gradients are of the loss in nats, by a logit in whole bits; perLogit turns
// them to the models' 256ths.
const perLogit = 1.0 / 256

// thin sets most small slopes to zero and enlarges the rest, keeping their
// expected values. Few moves then need working back from.
func (w *worker) thin(slopes []float32) {
	const small = 0.04
	// One draw, carried from move to move, keeps the slopes' sum nearly exact.
	carry := small * float32(w.dice.Uint64()>>40) / (1 << 24)
	for i, slope := range slopes {
		if 0 < slope && slope < small {
			slopes[i] = 0
			if carry += slope; carry >= small {
				slopes[i], carry = small, carry-small
			}
		}
	}
}

// A worker runs the models on its share of a batch, and sums their gradients.
type worker struct {
	*trainer
	gradients [policy.Tables]gradient
	sample    sample
	fast      policy.Fast
	net       policy.Net
	judge     policy.Judge
	scores    []engine.Score

	slopes, firstSlopes []float32
	dice                rand.PCG
	moves               []board.Move
	glances             [board.MaxMoves]features.Glance
	glimpses            [board.MaxMoves]features.Glimpse
	rows                []uint16
	scales              []float32
	activations, back   [2 * policy.TowerWidth]float32
	context             [policy.TowerWidth]float32
	trunk, trunkBack    [policy.TrunkWidth]float32
	sumsBack            [2 * policy.TrunkWidth]float32
}

// softmax returns the slope of the loss by each logit, and the loss in bits.
func softmax(slopes []float32, logits []int32, played int) ([]float32, float64) {
	best, total := slices.Max(logits), float32(0)
	slopes = slopes[:0]
	for _, logit := range logits {
		weight := float32(coder.Decay(int(best - logit)))
		slopes, total = append(slopes, weight), total+weight
	}
	scale := 1 / total
	for i := range slopes {
		slopes[i] *= scale
	}
	slopes[played]--
	return slopes, math.Log2(float64(total)) - 30 + float64(best-logits[played])/256
}

func (w *worker) backGlimpses() {
	w.fast.View.Glimpses(w.glimpses[:], w.sample.moves)
	for i, slope := range w.slopes {
		w.gradients[policy.Glimpse].addEntries(w.glimpses[i][:], slope)
	}
}

func (w *worker) backGlances() {
	w.moves, w.scales = w.moves[:0], w.scales[:0]
	for i, slope := range w.slopes {
		if slope != 0 {
			w.moves, w.scales = append(w.moves, w.sample.moves[i]), append(w.scales, slope)
		}
	}
	w.net.View.Glances(w.glances[:], w.moves)
	for i, slope := range w.scales {
		w.gradients[policy.Glance].addEntries(w.glances[i][:], slope)
	}
}

// backProducts works back through nn.DotRows. It takes the slopes of the
// products, and adds to those of the input.
func (w *worker) backProducts(id policy.ID, base int, rows []uint16, slopes []float32, shift int, in, inBack []float32) {
	w.rows, w.scales = slices.Grow(w.rows[:0], len(rows))[:len(rows)], slices.Grow(w.scales[:0], len(rows))[:len(rows)]
	used, scale := 0, 1/float32(int(1)<<shift)
	for i, row := range rows {
		w.rows[used], w.scales[used] = row, slopes[i]*scale
		if math.Float32bits(slopes[i])<<1 != 0 {
			used++
		}
	}
	w.gradients[id].add(in, base, w.rows[:used], w.scales)
	nn.Gather(inBack, w.states[id].Exact[base*len(in):], w.rows[:used], w.scales)
}

// backTower returns the slopes of the tower's first sums.
func (w *worker) backTower(input policy.ID, t *policy.Tower, slope float32) []float32 {
	const width = policy.TowerWidth
	nn.Widen(w.activations[:], t.Activations[:])
	clear(w.back[:])
	first, second := w.back[:width], w.back[width:]
	w.backProducts(input+2, t.Class, policy.Consecutive[:1], []float32{slope * perLogit}, policy.OutputShift, w.activations[:], w.back[:])
	nn.Unclip(second, t.Activations[width:])
	w.backProducts(input+1, t.Class*policy.TopWidth, policy.Consecutive[:policy.TopWidth], second, policy.HiddenShift, w.activations[:width], first)
	nn.Unclip(first, t.Activations[:width])
	w.gradients[input].add(first, 0, t.Rows, ones[:])
	return first
}

// firstStageShare is the weight of the first stage's own loss, which teaches
// it to put the right moves before the second.
const firstStageShare = 0.25

func (w *worker) backNet(played int) {
	n := &w.net
	w.thin(w.slopes)
	clear(w.context[:])
	for i := range n.Looks {
		look := &n.Looks[i]
		if w.slopes[look.Move] == 0 {
			continue
		}
		back := w.backTower(policy.LookInput, look, w.slopes[look.Move])
		w.gradients[policy.Neighbor].add(back, int(n.Bases[i]), n.Neighbors, ones[:])
		nn.Gather(w.context[:], back, policy.Consecutive[:1], ones[:])
	}
	nn.Widen(w.trunk[:], n.Trunk[:])
	clear(w.trunkBack[:])
	w.backProducts(policy.Context, 0, policy.Consecutive[:], w.context[:], policy.ContextShift,
		w.trunk[:policy.ContextWidth], w.trunkBack[:policy.ContextWidth])

	w.firstSlopes, _ = softmax(w.firstSlopes, n.First, played)
	for i, slope := range w.firstSlopes {
		w.slopes[i] += firstStageShare * slope
	}
	w.thin(w.slopes)
	w.backGlances()

	squares := slices.Grow(w.firstSlopes[:0], len(n.SquareRows))[:len(n.SquareRows)]
	clear(squares)
	for i, slope := range w.slopes {
		if slope != 0 {
			squares[i] = slope * perLogit
			squares[n.Departures[i]] += slope * perLogit
		}
	}
	w.firstSlopes = squares
	w.backProducts(policy.Square, 0, n.SquareRows, squares, policy.SquareShift, w.trunk[:], w.trunkBack[:])
	nn.Unpair(w.sumsBack[:], w.trunkBack[:], n.Sums[:])
	w.gradients[policy.Position].add(w.sumsBack[:], 0, n.PositionRows, ones[:])
}
