package tags

import "math/bits"

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func abs[T int | int64](x T) T { return max(x, -x) }

func clamp[T int | int64](x, limit T) T { return max(-limit, min(limit, x)) }

// bitLength ignores the sign of x.
func bitLength[T int | int64](x T) uint64 { return uint64(bits.Len64(uint64(abs(x)))) }

// scale is a logarithm with two steps an octave, exact up to 4 and at most 15.
func scale(x int) int { return signedScale(x) - 15 }

// signedScale maps any number to 0..30, with 15 for zero.
func signedScale(x int) int { return int(scales[clamp(x, 255)+255]) }

var scales = func() (scales [511]uint8) {
	for x := range 256 {
		s := x
		if n := bits.Len(uint(x)); x >= 4 {
			s = 2*n - 2 + x>>(n-2)&1
		}
		scales[255+x], scales[255-x] = uint8(15+s), uint8(15-s)
	}
	return scales
}()

// A record tracks how wrong each of a few predictions has been of late.
type record [6]uint16

// best returns the prediction with the least error, and that error in bits.
func (r *record) best(n int) (index int, miss uint64) {
	for i := range n {
		if r[i] < r[index] {
			index = i
		}
	}
	return index, uint64(r[index] >> 8)
}

func (r *record) note(i int, miss int64) { r[i] += uint16(bitLength(miss))<<5 - r[i]>>3 }
