//go:build purego || !(amd64 || arm64)

package nn

const vectorInference = false

func addRowsVector(sums []int16, t Table, rows []uint16) { addRows(sums, t, rows) }

func dotRowsVector(out []int16, in []uint8, t Table, rows []uint16, shift uint) {
	dotRows(out, in, t, rows, shift)
}

func clipVector(out []uint8, sums []int16) { clip(out, sums) }

func pairVector(out []uint8, sums []int16) { pair(out, sums) }

func exponentiateVector(weights []uint32, logits []int32) uint32 {
	return exponentiate(weights, logits)
}

func prefetchVector(Table, []uint16, int) {}
