//go:build purego || !amd64

package nn

const vectorTraining = false

func scatterVector(t, in []float32, rows []uint16, scales []float32) { scatter(t, in, rows, scales) }

func gatherVector(out, t []float32, rows []uint16, scales []float32) { gather(out, t, rows, scales) }

func stepVector(a *Adam, t Table, exact, mean, square, gradient []float32) {
	step(a, t, exact, mean, square, gradient)
}

func widenVector(out []float32, in []uint8) { widen(out, in) }

func unclipVector(gradient []float32, activations []uint8) { unclip(gradient, activations) }

func unpairVector(out, gradient []float32, sums []int16) { unpair(out, gradient, sums) }
