package comments

import "github.com/ccompress/ccompress/coder"

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// scale sorts a number into classes, perOctave of them for each doubling.
// Negative numbers count as zero.
func scale(v int64, perOctave int) int {
	return coder.Log2(uint64(max(v, 0))+1) * perOctave >> 8
}

// signedScale is scale with a sign.
func signedScale(v int64, perOctave int) int {
	if v < 0 {
		return -scale(-v, perOctave)
	}
	return scale(v, perOctave)
}
