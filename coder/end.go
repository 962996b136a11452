package coder

// Ended reports whether a decoder's data is exactly what [Coder.Finish] would
// return after the values read so far. Without a checksum, this is the best
// sign that short data is intact.
func (c *Coder) Ended() bool {
	switch len(c.data) - c.shifted {
	case 0:
		return true
	case 1:
		// The last byte must be needed, and be the least that will do.
		last := uint64(c.data[c.shifted])
		return last != 0 && c.low < bottom && c.low+top-last*bottom >= c.width
	}
	return false
}
