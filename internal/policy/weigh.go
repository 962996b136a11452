package policy

import "github.com/ccompress/ccompress/coder"

// The best move weighs 2^21, so that board.MaxMoves of them fit in 32 bits. No
// move weighs less than floor, which bounds what a wild move can cost.
const (
	weightShift = 30 - 21
	floor       = 8
)

// Weigh turns logits into weights, and returns their total.
func Weigh(weights []uint32, logits []int32) (total uint32) {
	best := logits[0]
	for _, logit := range logits {
		best = max(best, logit)
	}
	weights = weights[:len(logits)]
	for i, logit := range logits {
		w := coder.Decay(int(best-logit))>>weightShift + floor
		weights[i] = w
		total += w
	}
	return total
}

// Blend gives a share of the total weight to the moves tallied, by their
// counts, and returns the new total. Every weight stays above zero.
func Blend(weights []uint32, total uint32, tallies []Tally, share coder.Prob) uint32 {
	given, seen := uint64(total)*uint64(share)>>16, Sum(tallies)
	total = 0
	for i, w := range weights {
		weights[i] = uint32(uint64(w)*(1<<16-uint64(share))>>16) + 1
		total += weights[i]
	}
	for _, t := range tallies {
		part := uint32(given * uint64(t.Count) / seen)
		weights[t.Move] += part
		total += part
	}
	return total
}
