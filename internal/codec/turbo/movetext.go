package turbo

import (
	"bytes"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/pgn"
)

// A movetextParser reads regular movetext into plies and templates. It takes
// only a strict part of PGN, in which pgn.Scanner sees the same tokens and no
// start of a game: a main line in SAN with the right numbers, glyphs, comments
// in braces, variations, and a result at the very end.
type movetextParser struct {
	templates dictionary
	plies     []ply
	codes     []moveCode
	prose     int // bytes of comments and variations without fields

	text     []byte
	at       int
	halfMove int    // see appendMovetext
	source   []byte // of the template being read
	fields   uint8  // that it has so far
}

// parse reads all of text as a game from start. It returns the lead's number.
func (m *movetextParser) parse(text []byte, start *board.Position, p *position) (lead int32, ok bool) {
	m.text, m.at, m.halfMove = text, 0, firstHalfMove(start)
	m.plies, m.codes, m.prose = m.plies[:0], m.codes[:0], 0
	if start.MoveNumber() == 0 || !m.readTemplate(0, nil) {
		return 0, false
	}
	lead = m.templates.number(m.source, 0)
	var guesses [2]int32
	for rules := *start; m.at < len(text); {
		san := text[m.at:]
		san = san[:spanOf(san, inSAN)]
		legal, err := rules.ParseSAN(san)
		if err != nil {
			return 0, false
		}
		rules.Play(legal)
		m.codes = append(m.codes, p.describe(p.turned(legal)))
		m.plies = append(m.plies, ply{move: p.play(p.turned(legal))})
		m.at, m.halfMove = m.at+len(san), m.halfMove+1

		last, guess := &m.plies[len(m.plies)-1], &guesses[m.halfMove&1]
		correction, ok := last.correctionFor(san)
		if !ok || !m.readTemplate(correction, last) {
			return 0, false
		}
		*guess = m.templates.number(m.source, *guess)
		last.template = *guess
	}
	return lead, len(m.plies) > 0
}

func firstHalfMove(start *board.Position) int { return 2*start.MoveNumber() + int(start.Turn()) }

// The classes of bytes.
const (
	inSAN       = 1 << iota
	inVariation // outside its comments
	inComment   // and of no interest there
)

var classes = func() (table [256]uint8) {
	for i := range table {
		c := byte(i)
		if isLetter(c) || isDigit(c) || slices.Contains([]byte("=+#-"), c) {
			table[c] |= inSAN | inVariation
		}
		if isSpace(c) || slices.Contains([]byte(".!?$"), c) {
			table[c] |= inVariation
		}
		if c >= fieldEnd && c != '{' && c != '}' && c != '%' {
			table[c] |= inComment
		}
	}
	return table
}()

func spanOf(text []byte, class uint8) (n int) {
	for n < len(text) && classes[text[n]]&class != 0 {
		n++
	}
	return n
}

// keep moves n bytes of the text to the template.
func (m *movetextParser) keep(n int) {
	m.source = append(m.source, m.text[m.at:m.at+n]...)
	m.at += n
}

// replace puts a field in the place of n bytes of the text, if n is not 0.
func (m *movetextParser) replace(n int, field byte) bool {
	if n > 0 {
		m.source, m.fields, m.at = append(m.source, field), m.fields|1<<field, m.at+n
	}
	return n > 0
}

func (m *movetextParser) lacks(fields uint8) bool { return m.fields&fields == 0 }

// readTemplate reads up to the next move or the end. The fields' values go to
// p, which is nil for a lead.
func (m *movetextParser) readTemplate(correction spelling, p *ply) bool {
	m.source, m.fields = append(m.source[:0], byte(correction)), 0
	for m.at < len(m.text) {
		rest := m.text[m.at:]
		spaced := isSpace(m.source[len(m.source)-1])
		switch c := rest[0]; {
		case isSpace(c), c == '!', c == '?':
			m.source = append(m.source, c)
			m.at++
		case isLetter(c):
			return true
		case c == '{':
			if !m.readComment(p) {
				return false
			}
		case c == '(':
			if p == nil || !spaced || !m.readVariation() {
				return false
			}
		case c == '$' && len(rest) > 1 && isDigit(rest[1]):
			_, n := cutDigits(rest[1:], 1, 3)
			m.keep(1 + n)
		case !spaced && m.at > 0:
			return false
		case !m.readNumber():
			result := resultAtEnd(rest[:min(len(rest), len("1/2-1/2"))])
			if result == "" || string(bytes.TrimRight(rest, " \r\n")) != result {
				return false
			}
			m.keep(len(rest))
		}
	}
	return true
}

func (m *movetextParser) readNumber() bool {
	number, n := cutInt(m.text[m.at:], 7)
	dots := "..."[:1+m.halfMove&1*2]
	if number != m.halfMove/2 || !m.lacks(1<<numberField) || !hasPrefix(m.text[m.at+n:], dots) {
		return false
	}
	m.replace(n, numberField)
	m.keep(len(dots))
	return true
}

// readComment reads a comment, and its fields if there is a ply to take them.
func (m *movetextParser) readComment(p *ply) bool {
	start, fields := m.at, m.fields
	m.keep(1)
	if p != nil && m.at < len(m.text) && m.text[m.at] != ' ' && m.text[m.at] != '[' {
		m.readEngineReport(p)
	}
	for {
		m.keep(spanOf(m.text[m.at:], inComment))
		rest := m.text[m.at:]
		switch {
		case hasPrefix(rest, "}"):
			m.keep(1)
			m.prose += (m.at - start) * ints.FromBool(m.fields == fields)
			return m.at-start < pgn.MaxToken/len(lineEnds[3]) // one token, however it is wrapped
		case !hasPrefix(rest, "%"):
			return false
		case p != nil && hasPrefix(rest, "%clk ") && m.lacks(1<<clockField):
			m.keep(len("%clk "))
			if rest = m.text[m.at:]; len(rest) > 1 && rest[0] == '0' && isDigit(rest[1]) {
				m.keep(1)
			}
			clock, n := cutClock(m.text[m.at:])
			p.clock = int32(clock)
			m.replace(n, clockField)
		case p != nil && hasPrefix(rest, "%eval ") && m.lacks(1<<evalField|1<<scoreField):
			m.keep(len("%eval "))
			var n int
			p.eval, n = cutEval(m.text[m.at:], evalField)
			if m.replace(n, evalField) && hasPrefix(m.text[m.at:], ",") {
				m.readDepth(p)
			}
		default:
			m.keep(1)
		}
	}
}

// readEngineReport reads as much as there is of "+0.20/6 0.065s".
func (m *movetextParser) readEngineReport(p *ply) {
	score, n := cutEval(m.text[m.at:], scoreField)
	if rest := m.text[m.at+n:]; n == 0 || !m.lacks(1<<evalField|1<<scoreField) || len(rest) < 2 || rest[0] != '/' || !isDigit(rest[1]) {
		return
	}
	p.eval = score
	m.replace(n, scoreField)
	if m.readDepth(p); hasPrefix(m.text[m.at:], " ") {
		m.keep(1)
		digits, places, n := cutDecimal(m.text[m.at:], 3)
		p.seconds = int32(4*digits + places)
		m.replace(n, secondsField)
	}
}

// readDepth reads a separator and a depth.
func (m *movetextParser) readDepth(p *ply) {
	m.keep(1)
	depth, n := cutInt(m.text[m.at:], 3)
	p.depth = int32(depth)
	m.replace(n, depthField)
}

func (m *movetextParser) readVariation() bool {
	start, prose := m.at, m.prose
	for depth := 0; m.at < len(m.text); m.keep(spanOf(m.text[m.at:], inVariation)) {
		switch m.text[m.at] {
		case '(':
			m.keep(1)
			depth++
		case ')':
			m.keep(1)
			if depth--; depth == 0 {
				m.prose = prose + m.at - start
				return true
			}
		default:
			if m.text[m.at] != '{' || !m.readComment(nil) {
				return false
			}
		}
	}
	return false
}
