package comments

import "github.com/ccompress/ccompress/coder"

// A fieldValue is the content of one field.
type fieldValue struct {
	score    // a number; only an eval can be a mate
	spelling spelling

	line     lineValue
	drawings []byte // the text of a list of squares or arrows
}

// codeField codes one field with the model for its kind. A decoder also appends
// its text to m.out.
func (m *Coder) codeField(c *coder.Coder, h *field, v *fieldValue) {
	switch {
	case h.kind == fieldLine:
		m.codeLine(c, h, v)
	case h.kind == fieldSquares || h.kind == fieldArrows:
		m.codeDrawings(c, h, v)
	case h.kind == fieldEval && m.move.onMain:
		m.codeEval(c, v)
	case h.kind == fieldClock && m.move.onMain && !m.move.hasClock:
		m.codeTime(c, &m.clockFormat, h, v)
	case h.kind == fieldElapsed && m.move.onMain && !m.move.hasClock:
		m.codeTime(c, &m.elapsedFormat, h, v)
	default:
		m.codeNumber(c, h, v)
	}
}

func (m *Coder) markedPly() markedPly {
	return markedPly{ply: m.place.Ply - 1, mark: m.place.Mark % marks}
}

// codeTime codes a %clk or %emt field of the main line, and how it is written.
func (m *Coder) codeTime(c *coder.Coder, f *numberFormat, h *field, v *fieldValue) {
	key := uint64(h.kind) << 32
	regular := m.codeGrid(c, f, key, v)
	if h.kind == fieldClock {
		p := &m.clocks.players[m.move.side]
		most := p.left + p.increment
		v.value = m.clocks.codeClock(c, m.markedPly(), f.grid, v.value)
		m.move.spent = most - v.value
	} else {
		v.value = m.clocks.codeElapsed(c, m.markedPly(), f.grid, v.value)
		m.move.spent = v.value
	}
	m.move.hasClock = true
	m.write(c, m.codeStyle(c, f, key, v, regular), v.value)
}

// codeEval codes an %eval field of the main line, and how it is written.
func (m *Coder) codeEval(c *coder.Coder, v *fieldValue) {
	const key = fieldEval << 32
	f := &m.evalFormat
	regular := m.codeGrid(c, f, key, v)
	// Lichess gives the eval after a judgement that has just quoted it.
	if n := len(m.move.numbers); n > 0 && m.mix.Flag(c, kindRepeatedEval, !v.mate && v.value == m.move.numbers[n-1].value, m.move.numbers[n-1].key) {
		v.value = m.move.numbers[n-1].value
		m.evals.add(m.markedPly(), v.score)
	} else {
		v.score = m.evals.code(c, m.markedPly(), m.place.After.Position.Hash(), f.grid, v.score)
	}
	m.move.hasEval = true
	if !v.mate {
		m.write(c, m.codeStyle(c, f, key, v, regular), v.value)
	} else if c.Decoding() {
		m.out = style{}.appendNumber(append(m.out, '#'), v.value)
	}
}

func (m *Coder) write(c *coder.Coder, s style, value int64) {
	if c.Decoding() {
		m.out = s.appendNumber(m.out, value)
	}
}
