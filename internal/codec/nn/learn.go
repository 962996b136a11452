package nn

import "math"

// Adam holds the settings of one step of the Adam optimiser.
type Adam struct {
	Rate     float32
	Momentum float32 // the share of the mean gradient that is renewed
	Memory   float32 // the same for its mean square
	Epsilon  float32
	Keep     float32 // one less the weight decay
}

// Scatter adds in, times scales[i], to row rows[i] of t.
func Scatter(t, in []float32, rows []uint16, scales []float32) {
	if vectorTraining {
		scatterVector(t, in, rows, scales)
	} else {
		scatter(t, in, rows, scales)
	}
}

func scatter(t, in []float32, rows []uint16, scales []float32) {
	for i, r := range rows {
		row := t[int(r)*len(in):][:len(in)]
		for j, x := range in {
			row[j] += scales[i] * x
		}
	}
}

// Gather adds row rows[i] of t, times scales[i], to out.
func Gather(out, t []float32, rows []uint16, scales []float32) {
	if vectorTraining {
		gatherVector(out, t, rows, scales)
	} else {
		gather(out, t, rows, scales)
	}
}

func gather(out, t []float32, rows []uint16, scales []float32) {
	for i, r := range rows {
		for j, w := range t[int(r)*len(out):][:len(out)] {
			out[j] += scales[i] * w
		}
	}
}

// Step moves the exact weights against the gradient, rounds them into the
// table, and clears the gradient.
func Step(a *Adam, t Table, exact, mean, square, gradient []float32) {
	if vectorTraining {
		stepVector(a, t, exact, mean, square, gradient)
	} else {
		step(a, t, exact, mean, square, gradient)
	}
}

func step(a *Adam, t Table, exact, mean, square, gradient []float32) {
	for i, g := range gradient {
		mean[i] += a.Momentum * (g - mean[i])
		square[i] += a.Memory * (g*g - square[i])
		w := exact[i]*a.Keep - a.Rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+a.Epsilon)
		exact[i] = min(max(w, -MaxActivation), MaxActivation)
		t[i] = byte(int8(math.RoundToEven(float64(exact[i]))))
	}
	clear(gradient)
}

// Widen converts activations to floating point.
func Widen(out []float32, in []uint8) {
	if vectorTraining {
		widenVector(out, in)
	} else {
		widen(out, in)
	}
}

func widen(out []float32, in []uint8) {
	for i := range out {
		out[i] = float32(in[i])
	}
}

// Unclip turns the gradient of what Clip gave into that of its sums.
func Unclip(gradient []float32, activations []uint8) {
	if vectorTraining {
		unclipVector(gradient, activations)
	} else {
		unclip(gradient, activations)
	}
}

func unclip(gradient []float32, activations []uint8) {
	for i := range gradient {
		if a := activations[i]; a == 0 || a == MaxActivation {
			gradient[i] = 0
		}
		gradient[i] /= 2
	}
}

// Unpair sets out to the gradient of Pair's sums, given that of its products.
func Unpair(out, gradient []float32, sums []int16) {
	if vectorTraining {
		unpairVector(out, gradient, sums)
	} else {
		unpair(out, gradient, sums)
	}
}

func unpair(out, gradient []float32, sums []int16) {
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
