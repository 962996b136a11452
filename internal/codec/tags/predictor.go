package tags

// A predictorErrors holds, for each of a few competing predictors, a moving
// average of the bit length of its error.
type predictorErrors [6]uint16

// best returns which of the first n predictors has the least error, and that
// error in bits.
func (r *predictorErrors) best(n int) (index int, errorBits uint64) {
	for i := range n {
		if r[i] < r[index] {
			index = i
		}
	}
	return index, uint64(r[index] >> 8)
}

func (r *predictorErrors) update(i int, residual int64) {
	r[i] += uint16(bitLength(residual))<<5 - r[i]>>3
}
