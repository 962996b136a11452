package comments

import (
	"bytes"

	"github.com/ccompress/ccompress/board"
)

// A field is what fills a hole.
type field struct {
	score    // a number; only an eval can be a mate
	spelling spelling

	line     lineField
	drawings []byte // the text of a list of squares or arrows
}

// A splitter holds the template and fields of the comment being encoded.
type splitter struct {
	template []byte
	fields   []field
	moves    []board.Move // of all its lines
	trail    trail
	scratch  []byte
}

// A greed says how much of a comment is taken for fields.
type greed bool

const (
	everyField  greed = true
	proseFields greed = false // what is in commands such as [%clk], and clear moves
)

// splitComment fills m.split. It fails if body holds a byte that marks holes.
func (m *Coder) splitComment(body []byte, g greed) bool {
	s := &m.split
	s.template, s.fields, s.moves, s.trail = s.template[:0], s.fields[:0], s.moves[:0], s.trail[:0]
	inCommand := false
	for i := 0; i < len(body); {
		b := body[i]
		if mayStartField(body, i) && len(s.fields) < maxHoles {
			s.fields = append(s.fields, field{})
			if kind, n := m.parseField(body, i, g || greed(inCommand), &s.fields[len(s.fields)-1]); n > 0 {
				s.template = append(s.template, kind)
				i += n
				continue
			}
			s.fields = s.fields[:len(s.fields)-1]
		}
		switch {
		case isHole(b):
			return false
		case b == '%':
			inCommand = i > 0 && body[i-1] == '['
		case b == ']':
			inCommand = false
		}
		s.template = append(s.template, b)
		i++
	}
	return true
}

// mayStartField passes over most bytes quickly.
func mayStartField(body []byte, i int) bool {
	if b := body[i]; !isLetter(b) {
		return isDigit(b) || b == '+' || b == '-' || b == '#'
	}
	return i == 0 || !isLetter(body[i-1]) && body[i-1] != '%'
}

func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// parseField reads the field at body[i:], and returns its length or 0.
func (m *Coder) parseField(body []byte, i int, g greed, v *field) (kind byte, n int) {
	before, text := body[:i], body[i:]
	inWord := i > 0 && (isLetter(body[i-1]) || isDigit(body[i-1]))
	kind = commandKind(before)
	switch {
	case kind == holeSquares || kind == holeArrows:
		v.drawings = text[:drawingsLength(text, kind)]
		return kind, len(v.drawings) * btoi(m.place.After != nil)
	case kind == holeEval && !m.move.onMain:
		kind = holeNumber
	case kind == holeEval && text[0] == '#':
		v.value, v.spelling, n = parseNumber(text[1:])
		v.mate = true
		plain := n > 0 && v.value%one == 0 && style{}.fitted(v.value, v.spelling) == style{}
		return kind, (n + 1) * btoi(plain)
	case kind == holeNumber && !inWord && m.place.After != nil && looksLikeLine(text):
		if n = m.parseLine(text, g, &v.line); n > 0 {
			return holeLine, n
		}
	}
	if g == proseFields || isLetter(text[0]) {
		return 0, 0
	}
	v.value, v.spelling, n = parseNumber(text)
	if inWord && n < len(text) && text[n] == '=' { // part of a label, as in "R50="
		return 0, 0
	}
	return kind, n
}

// commandKind returns the kind of field that follows before.
func commandKind(before []byte) byte {
	n := len(before)
	if n < 5 || before[n-1] != ' ' {
		return holeNumber
	}
	switch string(before[n-5 : n-1]) {
	case "%clk":
		return holeClock
	case "%emt":
		return holeElapsed
	case "%csl":
		return holeSquares
	case "%cal":
		return holeArrows
	}
	if bytes.HasSuffix(before, []byte("%eval ")) {
		return holeEval
	}
	return holeNumber
}
