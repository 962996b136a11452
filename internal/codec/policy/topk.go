package policy

// A topK selects the moves of a beam, and keeps its buffers from call to call.
type topK struct {
	keys []int32
	top  []uint16
}

// find returns the indexes of the best logits in falling order, the earlier
// first among equals.
func (t *topK) find(logits []int32, b Beam) []uint16 {
	best := logits[0]
	for _, logit := range logits {
		best = max(best, logit)
	}
	// Keys that hold the index can be sorted without a branch to mispredict.
	const indexBits = 10
	t.keys = resize(t.keys, len(logits))
	keys, count := t.keys, 0
	for i, logit := range logits {
		keys[count] = (best-logit)<<indexBits | int32(i)
		count += int(uint32(best-logit-b.gap-1) >> 31)
	}
	keys, t.top = keys[:count], resize(t.top, min(b.moves, count))
	for i := range t.top {
		least, rest := keys[i], keys[i+1:]
		for j, key := range rest {
			least, rest[j] = min(least, key), max(least, key)
		}
		t.top[i] = uint16(least & (1<<indexBits - 1))
	}
	return t.top
}
