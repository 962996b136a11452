package nn

import "math"

// Adam holds the hyperparameters of one step of the Adam optimizer, with
// decoupled weight decay (AdamW) and without bias correction.
type Adam struct {
	LearningRate float32
	MeanRate     float32 // 1 - β1: how fast the gradient's moving average follows it
	SquareRate   float32 // 1 - β2: the same for the gradient's square
	Epsilon      float32
	DecayFactor  float32 // 1 - the weight decay
}

// ScatterAdd adds in, times scales[i], to row rows[i] of t.
func ScatterAdd(t, in []float32, rows []uint16, scales []float32) {
	if vectorTraining {
		scatterAddVector(t, in, rows, scales)
	} else {
		scatterAddGeneric(t, in, rows, scales)
	}
}

func scatterAddGeneric(t, in []float32, rows []uint16, scales []float32) {
	for i, r := range rows {
		row := t[int(r)*len(in):][:len(in)]
		for j, x := range in {
			row[j] += scales[i] * x
		}
	}
}

// GatherAdd adds row rows[i] of t, times scales[i], to out.
func GatherAdd(out, t []float32, rows []uint16, scales []float32) {
	if vectorTraining {
		gatherAddVector(out, t, rows, scales)
	} else {
		gatherAddGeneric(out, t, rows, scales)
	}
}

func gatherAddGeneric(out, t []float32, rows []uint16, scales []float32) {
	for i, r := range rows {
		for j, w := range t[int(r)*len(out):][:len(out)] {
			out[j] += scales[i] * w
		}
	}
}

// AdamStep updates the exact weights and the moving averages, quantizes the
// weights into the table, and clears the gradient.
func AdamStep(a *Adam, t Table, exact, mean, square, gradient []float32) {
	if vectorTraining {
		adamStepVector(a, t, exact, mean, square, gradient)
	} else {
		adamStepGeneric(a, t, exact, mean, square, gradient)
	}
}

func adamStepGeneric(a *Adam, t Table, exact, mean, square, gradient []float32) {
	for i, g := range gradient {
		mean[i] += a.MeanRate * (g - mean[i])
		square[i] += a.SquareRate * (g*g - square[i])
		w := exact[i]*a.DecayFactor - a.LearningRate*mean[i]/(float32(math.Sqrt(float64(square[i])))+a.Epsilon)
		exact[i] = min(max(w, -MaxActivation), MaxActivation)
		t[i] = byte(int8(math.RoundToEven(float64(exact[i]))))
	}
	clear(gradient)
}

// ToFloat converts activations to floating point.
func ToFloat(out []float32, in []uint8) {
	if vectorTraining {
		toFloatVector(out, in)
	} else {
		toFloatGeneric(out, in)
	}
}

func toFloatGeneric(out []float32, in []uint8) {
	for i := range out {
		out[i] = float32(in[i])
	}
}

// ClippedReLUBackward turns the gradient of ClippedReLU's output into that of
// its input.
func ClippedReLUBackward(gradient []float32, activations []uint8) {
	if vectorTraining {
		clippedReLUBackwardVector(gradient, activations)
	} else {
		clippedReLUBackwardGeneric(gradient, activations)
	}
}

func clippedReLUBackwardGeneric(gradient []float32, activations []uint8) {
	for i := range gradient {
		if a := activations[i]; a == 0 || a == MaxActivation {
			gradient[i] = 0
		}
		gradient[i] /= 2
	}
}

// PairwiseMulBackward sets out to the gradient of PairwiseMul's sums, given
// that of its products.
func PairwiseMulBackward(out, gradient []float32, sums []int16) {
	if vectorTraining {
		pairwiseMulBackwardVector(out, gradient, sums)
	} else {
		pairwiseMulBackwardGeneric(out, gradient, sums)
	}
}

func pairwiseMulBackwardGeneric(out, gradient []float32, sums []int16) {
	for i, g := range gradient {
		j := len(gradient) + i
		a, b := min(max(sums[i], 0), 255), min(max(sums[j], 0), 255)
		out[i], out[j] = 0, 0
		if a == sums[i] {
			out[i] = g / 512 * float32(b)
		}
		if b == sums[j] {
			out[j] = g / 512 * float32(a)
		}
	}
}
