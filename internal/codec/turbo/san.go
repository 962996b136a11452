package turbo

import "github.com/ccompress/ccompress/board"

// A move is a move with what its SAN needs from the position.
type move struct {
	board.Move
	kind     board.Kind
	spelling spelling
}

// A spelling says which optional parts a move's SAN has. The model ignores pins
// and never looks for mate, which would take the legal moves: a template
// corrects it, as it does a writer with habits of its own.
type spelling uint8

const (
	withFile spelling = 1 << iota
	withRank
	withCheck
	withMate // in place of the sign of check
	withCapture

	corrections = withCapture // how many there are, as the capture is never wrong
)

// originAmong returns what tells a piece's origin from those of its rivals.
func originAmong(rivals board.Bitboard, from board.Square) spelling {
	switch {
	case rivals&(fileA<<from.File()) == 0:
		return withFile
	case rivals&(rank1<<(from&56)) == 0:
		return withRank
	}
	return withFile | withRank
}

// maxSAN is the room that putSAN needs.
const maxSAN = 16

var kindLetters = [8]byte{'?', '?', 'N', 'B', 'R', 'Q', 'K', '?'}

// putSAN writes a move with a correction, and returns its length. Every part is
// written, and the next overwrites it if it is not wanted: that takes no branch.
func (m move) putSAN(dst *[maxSAN]byte, correction spelling) int {
	s, from, to := uint(m.spelling^correction), m.From(), m.To()
	dst[0] = kindLetters[m.kind&7]
	n := uint(m.kind+6) >> 3 & 1
	dst[n] = 'a' + byte(from&7)
	n += s & 1
	dst[n] = '1' + byte(from>>3)
	n += s >> 1 & 1
	dst[n] = 'x'
	n += s >> 4 & 1
	dst[n], dst[n+1] = 'a'+byte(to&7), '1'+byte(to>>3)
	n += 2
	if flag := m.Move >> 12; flag == castling {
		if n = uint(copy(dst[:], "O-O-O")); to > from {
			n = 3
		}
	} else if flag&7 != 0 {
		dst[n], dst[n+1] = '=', kindLetters[flag&7]
		n += 2
	}
	dst[n&15] = '+' - byte(s&8)
	return int(n + s>>2&1)
}

// correctionFor finds the correction that gives a move's text.
func (m move) correctionFor(text []byte) (correction spelling, ok bool) {
	var san [maxSAN]byte
	for ; correction < corrections; correction++ {
		if n := m.putSAN(&san, correction); string(san[:n]) == string(text) {
			return correction, true
		}
	}
	return 0, false
}
