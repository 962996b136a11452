package block

import "encoding/binary"

// IsNoise reports whether data has evenly spread bytes and no long repeats, as
// compressed and encrypted files do. No model would gain on it.
func IsNoise(data []byte) bool {
	const (
		minSize = 1 << 10
		slack   = 200 // allow a spread that is uneven by 1 part in this many
	)
	if len(data) < minSize || !isSpread(data[:minSize], slack/100) {
		return false
	}
	return isSpread(data, slack) && !hasRepeats(data)
}

// isSpread compares the probability that two bytes are equal with what it is in noise.
func isSpread(data []byte, slack int64) bool {
	var counts [256]int64
	for _, b := range data {
		counts[b]++
	}
	var pairs int64
	for _, count := range counts {
		pairs += count * count
	}
	n := int64(len(data))
	even := n * n / int64(len(counts))
	return pairs <= even+even/slack+2*n
}

// hasRepeats samples data at places that its content picks, and reports whether
// more than one sample in a hundred has been seen before.
func hasRepeats(data []byte) bool {
	seen, samples := make(map[uint64]struct{}), 0
	for i := 0; i+8 <= len(data); i++ {
		if data[i] == 0x5a {
			seen[binary.LittleEndian.Uint64(data[i:])] = struct{}{}
			samples++
		}
	}
	return 100*(samples-len(seen)) > samples
}
