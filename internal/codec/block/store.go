package block

import "encoding/binary"

// storedMark is the first byte of a payload that holds its block as it is.
const storedMark = 0

// Store returns a payload that holds a block as it is. It reads only the
// block's Text and Starts.
func Store(b *Block) ([]byte, Stats) {
	payload := append(make([]byte, 0, 1+4*len(b.Starts)+len(b.Text)), storedMark)
	last := 0
	for _, start := range b.Starts {
		payload, last = binary.AppendUvarint(payload, uint64(start-last)), start
	}
	payload = append(payload, b.Text...)
	stats := Stats{Games: int64(len(b.Starts))}
	stats.Parts[TextPart], stats.Fallbacks[StoredBlock] = float64(len(payload)), stats.Games
	return payload, stats
}

// unstore reads what follows storedMark, for [Decode].
func unstore(data []byte, size, games, n int) (text []byte, starts []int, err error) {
	at := 0
	for i := range games {
		step, length := binary.Uvarint(data)
		if length <= 0 || step >= uint64(size-at) || step == 0 && i > 0 {
			return nil, nil, errDamaged
		}
		at, data = at+int(step), data[length:]
		starts = append(starts, at)
	}
	if len(data) != size {
		return nil, nil, errDamaged
	}
	if n < games {
		return data[:starts[n]], starts[:n], nil
	}
	return data, starts, nil
}

// isNoise reports whether data has evenly spread bytes and no long repeats, as
// compressed and encrypted files do. No model would gain on it.
func isNoise(data []byte) bool {
	const (
		minSize = 1 << 10
		slack   = 200 // allow a spread that is uneven by 1 part in this many
	)
	if len(data) < minSize || !isSpread(data[:minSize], slack/100) {
		return false
	}
	return isSpread(data, slack) && !hasRepeats(data)
}

// isSpread compares the chance that two bytes are equal with what it is in noise.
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
