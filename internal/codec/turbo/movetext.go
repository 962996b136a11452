package turbo

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/turbo/rans"
	"github.com/ccompress/ccompress/pgn"
)

// A movetextParser reads regular movetext into plies and templates. It takes
// only a strict part of PGN, in which pgn.Scanner sees the same tokens and no
// start of a game: a main line in SAN with the right numbers, glyphs, comments
// in braces, variations, and a result at the very end.
type movetextParser struct {
	sources   dictionary
	templates templates
	plies     []ply
	prose     int // bytes of comments and variations without fields

	// guesses has the last templates between two moves, by the side to move.
	guesses [2][2]int32

	text     []byte
	at       int
	halfMove int      // see appendMovetext
	source   []byte   // of the template being read
	fields   fieldSet // that it has so far
}

// reset starts a block with the text before its first game, which is string 0
// among the sources.
func (m *movetextParser) reset(preface []byte) {
	m.sources.reset()
	m.sources.add(preface)
	m.templates.reset(&m.sources.list)
	m.guesses = [2][2]int32{}
}

// parse reads all of text as a game from start, and records its moves. It
// returns the lead's number. If it fails, it leaves no trace.
func (m *movetextParser) parse(c *rans.Coder, text []byte, start *board.Position, p *position) (lead int32, ok bool) {
	sources, steps := m.sources.len(), c.Len()
	m.text, m.at, m.halfMove, m.plies, m.prose = text, 0, firstHalfMove(start), m.plies[:0], 0
	if ok = start.MoveNumber() > 0 && m.readTemplate(0, nil); ok {
		lead = m.sources.number(m.source, 0)
	}
	for rules := *start; ok && m.at < len(text); {
		ok = len(m.plies) < maxPlies && m.readPly(c, &rules, p)
	}
	if ok = ok && len(m.plies) > 0; !ok {
		m.sources.truncate(sources)
		m.templates.compiled = m.templates.compiled[:min(sources, len(m.templates.compiled))]
		m.guesses = [2][2]int32{}
		c.Truncate(steps)
	}
	return lead, ok
}

func (m *movetextParser) readPly(c *rans.Coder, rules *board.Position, p *position) bool {
	word, n := cutSAN(m.text[m.at:])
	legal, err := rules.ParseSAN(m.text[m.at : m.at+n])
	if err != nil {
		return false
	}
	rules.Play(legal)
	correction, ok := p.encode(c, legal).correctionFor(word)
	m.at, m.halfMove, m.plies = m.at+n, m.halfMove+1, append(m.plies, ply{})
	last, guesses := &m.plies[len(m.plies)-1], &m.guesses[m.halfMove&1]
	if !ok || correction == 0 && m.matches(guesses[0], last) {
		return ok
	}
	if correction == 0 && m.matches(guesses[1], last) {
		guesses[0], guesses[1] = guesses[1], guesses[0]
		return true
	}
	prose := m.prose
	if !m.readTemplate(correction, last) {
		return false
	}
	last.template, last.fields = m.sources.number(m.source, -1), m.fields
	if correction == 0 && m.at < len(m.text) && m.prose == prose && m.templates.get(last.template) != nil {
		guesses[0], guesses[1] = last.template, guesses[0]
	}
	return true
}

// matches is a short cut for readTemplate, if the text up to the next move is a
// known template. The number 0 is none.
func (m *movetextParser) matches(number int32, p *ply) bool {
	if number == 0 {
		return false
	}
	after := &m.templates.compiled[number]
	n := m.templates.match(m.text[m.at:], after, p, m.halfMove/2)
	if n == 0 || !isLetter(m.text[m.at+n]) {
		return false
	}
	m.at, p.template, p.fields = m.at+n, number, after.fields
	return true
}

// cutSAN returns the first bytes that may be a move, as a little-endian word, and
// how many they are. It looks at eight at once: they are those from # to z but
// for $ and ?, which begin glyphs.
func cutSAN(text []byte) (word uint64, n int) {
	if len(text) < 8 {
		text = append(make([]byte, 0, 8), text...)[:8]
	}
	word = binary.LittleEndian.Uint64(text)
	ascii := word & (0x7f * eachByte)
	inside := (ascii + (0x80-'#')*eachByte) &^ (ascii + (0x7f-'z')*eachByte)
	inside &= ((ascii ^ '$'*eachByte) + 0x7f*eachByte) & ((ascii ^ '?'*eachByte) + 0x7f*eachByte)
	n = bits.TrailingZeros64(^inside&(0x80*eachByte)|1<<63) / 8
	return word & (1<<(8*n&63) - 1), n
}

func firstHalfMove(start *board.Position) int { return 2*start.MoveNumber() + int(start.Turn()) }

// The classes of bytes.
const (
	inVariation = 1 << iota // outside its comments
	inComment               // and of no interest there
)

var classes = func() (table [256]uint8) {
	for i := range table {
		c := byte(i)
		if isLetter(c) || isDigit(c) || isSpace(c) || strings.IndexByte("=+#-.!?$", c) >= 0 {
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

func (m *movetextParser) lacks(fields fieldSet) bool { return m.fields&fields == 0 }

// readTemplate reads up to the next move or the end. The fields' values go to
// p, which is nil for a lead.
func (m *movetextParser) readTemplate(correction uint8, p *ply) bool {
	m.source, m.fields = append(m.source[:0], correction), 0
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
	number, n := cutInt(m.text[m.at:], maxNumberDigits)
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
		case p != nil && hasPrefix(rest, "%eval ") && m.lacks(evalFields):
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
	if rest := m.text[m.at+n:]; n == 0 || !m.lacks(evalFields) || len(rest) < 2 || rest[0] != '/' || !isDigit(rest[1]) {
		return
	}
	p.eval = score
	m.replace(n, scoreField)
	if m.readDepth(p); hasPrefix(m.text[m.at:], " ") {
		m.keep(1)
		p.seconds, n = cutSeconds(m.text[m.at:])
		m.replace(n, secondsField)
	}
}

// readDepth reads a separator and a depth.
func (m *movetextParser) readDepth(p *ply) {
	m.keep(1)
	var n int
	p.depth, n = cutDepth(m.text[m.at:])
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
