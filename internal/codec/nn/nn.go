// Package nn holds the arithmetic of the move networks: integer kernels for
// inference, and floating-point ones for training.
//
// Each kernel has a version in plain Go, and may have one in vector
// instructions, chosen at run time and left out by the purego tag. The integer
// versions agree bit for bit. Vectors are a multiple of Lanes long.
package nn

import "slices"

// Lanes is the number of elements that a kernel handles at a time.
const Lanes = 64

// MaxActivation bounds an activation, and a weight on both sides, so that the
// sum of two products fits in 16 bits.
const MaxActivation = 127

// A Table is rows of signed 8-bit weights. A kernel takes the rows' width from
// the vector that it is given, and trusts that the rows named exist.
type Table []byte

// Prefetch asks for rows that will soon be needed, and does not wait for them.
func Prefetch(t Table, rows []uint16, width int) {
	if vectorInference {
		prefetchVector(t, rows, width)
	}
}

// AddRows adds the named rows to sums.
func AddRows(sums []int16, t Table, rows []uint16) {
	if vectorInference {
		addRowsVector(sums, t, rows)
	} else {
		addRows(sums, t, rows)
	}
}

func addRows(sums []int16, t Table, rows []uint16) {
	for _, r := range rows {
		for i, w := range t[int(r)*len(sums):][:len(sums)] {
			sums[i] += int16(int8(w))
		}
	}
}

// DotRows sets out[i] to the product of in and row rows[i], shifted right and
// held within 16 bits.
func DotRows(out []int16, in []uint8, t Table, rows []uint16, shift uint) {
	if vectorInference {
		dotRowsVector(out, in, t, rows, shift)
	} else {
		dotRows(out, in, t, rows, shift)
	}
}

func dotRows(out []int16, in []uint8, t Table, rows []uint16, shift uint) {
	for i, r := range rows {
		var sum int32
		for j, w := range t[int(r)*len(in):][:len(in)] {
			sum += int32(in[j]) * int32(int8(w))
		}
		out[i] = int16(min(max(sum>>shift, -1<<15), 1<<15-1))
	}
}

// Clip sets out to half of sums, held between zero and MaxActivation.
func Clip(out []uint8, sums []int16) {
	if vectorInference {
		clipVector(out, sums)
	} else {
		clip(out, sums)
	}
}

func clip(out []uint8, sums []int16) {
	for i := range out {
		out[i] = uint8(min(max(sums[i]>>1, 0), MaxActivation))
	}
}

// Pair multiplies the first half of sums by the second, each held between 0
// and 255, and scales the products to at most MaxActivation.
func Pair(out []uint8, sums []int16) {
	if vectorInference {
		pairVector(out, sums)
	} else {
		pair(out, sums)
	}
}

func pair(out []uint8, sums []int16) {
	for i := range out {
		a, b := int32(min(max(sums[i], 0), 255)), int32(min(max(sums[len(out)+i], 0), 255))
		out[i] = uint8((a*b + 256) >> 9)
	}
}

// BestWeightBits is the logarithm of the greatest weight. A thousand fit in 32 bits.
const BestWeightBits = 21

// Exponentiate turns logits, in 256ths of a bit, into weights, and returns
// their total. Each gets 8 more, which bounds what a wild move can cost. There
// must be a logit.
func Exponentiate(weights []uint32, logits []int32) (total uint32) {
	if vectorInference {
		return exponentiateVector(weights[:len(logits)], logits)
	}
	return exponentiate(weights, logits)
}

func exponentiate(weights []uint32, logits []int32) (total uint32) {
	best := slices.Max(logits)
	for i, logit := range logits {
		// A parabola is within 0.3% of the power between two whole bits.
		whole, part := uint32(best-logit)>>8, uint32(best-logit)&255
		weights[i] = (1<<BestWeightBits-part*(5500-part*11>>1))>>whole + 8
		total += weights[i]
	}
	return total
}
