package block

import "encoding/binary"

// Store returns a payload that holds a block as it is.
func Store(text []byte, starts []int) ([]byte, Stats) {
	payload := append(make([]byte, 0, 1+4*len(starts)+len(text)), storedMark)
	last := 0
	for _, start := range starts {
		payload, last = binary.AppendUvarint(payload, uint64(start-last)), start
	}
	payload = append(payload, text...)
	stats := Stats{Games: int64(len(starts))}
	stats.Parts[TextPart], stats.Fallbacks[StoredBlock] = float64(len(payload)), stats.Games
	return payload, stats
}

// unstore reads what follows storedMark.
func unstore(data []byte, size, games int) (text []byte, starts []int, err error) {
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
	return data, starts, nil
}
