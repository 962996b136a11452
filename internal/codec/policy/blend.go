package policy

import "github.com/ccompress/ccompress/coder"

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
