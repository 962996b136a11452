package block

import (
	"bytes"
	"math/bits"
	"unicode/utf8"
)

// A wrapper is the state of the model of soft breaks.
type wrapper struct {
	style   wrapping // of the last movetext
	changed history  // did a style differ from the one before?
	flat    []byte
	soft    []int  // an encoder's breaks that are still to come
	ascii   bool   // flat has one byte a character
	inside  []byte // for each byte of flat: 0 outside comments, 1 in one that would fit a line, else 2
	wrapped []byte // a decoder's result
}

func (m *textModel) codeWrapping(style wrapping) wrapping {
	w := &m.wrapper
	last := w.style
	changed := m.codeStyleFlag(changeStyle, style != last, uint64(w.changed)<<1|boolBit(last.width == 0))
	if w.changed.add(changed); !changed {
		return last
	}
	if !m.codeStyleFlag(wrappedStyle, style.width > 0, boolBit(last.width == 0)) {
		return wrapping{}
	}
	style.width = max(minWidth, int(m.mix.Symbol(m.c, widthKind, uint32(style.width), widthBits, 0, uint64(last.width))))
	style.lineEnd = uint8(m.mix.Choice(m.c, lineEndKind, int(style.lineEnd), len(lineEnds), m.layout.lineEnd))
	style.trailing = m.codeStyleFlag(trailingStyle, style.trailing, boolBit(last.trailing))
	style.double = m.codeStyleFlag(doubleStyle, style.double, boolBit(last.double))
	style.tight = m.codeStyleFlag(tightStyle, style.tight, boolBit(last.tight))
	return style
}

// codeBreaks codes the style of an unwrapped movetext and its soft breaks. It
// returns the wrapped text to a decoder.
func (m *textModel) codeBreaks(flat []byte, style wrapping, soft []int) []byte {
	w := &m.wrapper
	if w.style = m.codeWrapping(style); w.style.width == 0 {
		return flat
	}
	w.flat, w.soft, w.ascii, w.wrapped = flat, soft, isASCII(flat), w.wrapped[:0]
	w.markComments()
	copied := 0
	for start := 0; start < len(flat) && m.err == nil; {
		end := len(flat)
		if i := bytes.IndexByte(flat[start:], w.style.terminator()); i >= 0 {
			end = start + i
		}
		for at := m.codeBreak(start, end); at < end && m.healthy(); at = m.codeBreak(start, end) {
			start = at + w.style.jointAt(flat, at)
			if m.decoding {
				w.wrapped = append(append(w.wrapped, flat[copied:at]...), w.style.lineBreak()...)
				copied = start
			} else {
				w.soft = w.soft[1:]
			}
		}
		start = end + 1
	}
	if m.decoding {
		w.wrapped = append(w.wrapped, flat[copied:]...)
	}
	return w.wrapped
}

// codeBreak codes where the line that begins at start breaks, and returns end if
// it runs to there. It asks about each place from the margin backwards, so that
// a full line takes one decision.
func (m *textModel) codeBreak(start, end int) int {
	w := &m.wrapper
	margin := w.margin(start)
	if end <= margin {
		return end
	}
	want := end
	if len(w.soft) > 0 {
		want = min(want, w.soft[0])
	}
	step, at := -1, margin
	if m.mix.Flag(m.c, overlongKind, want > margin, w.within(margin)<<2|w.within(start), uint64(min(end-margin, 8))) {
		step, at = 1, margin+1
	}
	for refused := uint64(0); at > start && at < end; at += step {
		joint := w.style.jointAt(w.flat, at)
		if joint < 0 {
			continue
		}
		sides := (classBefore(w.flat[start:at])<<4|classAfter(w.flat[at+joint:end]))<<3 | w.within(at)<<1 | boolBit(step > 0)
		distance := uint64(bits.Len(uint((at - margin) * step)))
		if m.mix.Flag(m.c, breakKind, at == want, sides, sides<<2|min(refused, 3), sides<<8|distance, sides&7<<8|distance) {
			return at
		}
		refused++
	}
	return end
}

// margin returns the furthest place to which a line from start is not too wide.
func (w *wrapper) margin(start int) int {
	if w.ascii {
		return start + w.style.width
	}
	at, limit := start, min(len(w.flat), start+utf8.UTFMax*w.style.width)
	for columns := 0; at < limit; at++ {
		if utf8.RuneStart(w.flat[at]) {
			if columns++; columns > w.style.width {
				break
			}
		}
	}
	return at
}

func (w *wrapper) markComments() {
	w.inside = w.inside[:0]
	for rest := w.flat; ; {
		open := bytes.IndexByte(rest, '{') + 1
		if open == 0 {
			return
		}
		size := bytes.IndexByte(rest[open:], '}') + 1
		if size == 0 {
			return
		}
		w.inside = append(w.inside, make([]byte, open+size)...)
		body := w.inside[len(w.inside)-size:]
		for i := range body {
			body[i] = 1 + byte(boolBit(size > w.style.width))
		}
		rest = rest[open+size:]
	}
}

func (w *wrapper) within(at int) uint64 {
	if at < len(w.inside) {
		return uint64(w.inside[at])
	}
	return 0
}

// classBefore sorts the word that a text ends with.
func classBefore(text []byte) uint64 {
	last := text[len(text)-1]
	if i := bytes.IndexByte([]byte("{}() "), last); i >= 0 {
		return uint64(1 + i)
	}
	i := len(text)
	for i > 0 && i > len(text)-maxSign && (text[i-1] == '.' || isDigit(text[i-1])) {
		i--
	}
	if i < len(text) && (i == 0 || text[i-1] == ' ' || text[i-1] == '(') {
		return 6 // a move number
	}
	return 0
}

// classAfter sorts the word that a text starts with.
func classAfter(text []byte) uint64 {
	if len(text) == 0 {
		return 0
	}
	if i := bytes.IndexByte([]byte("{}()$*"), text[0]); i >= 0 {
		return uint64(1 + i)
	}
	switch {
	case !isDigit(text[0]):
		return 0
	case len(text) <= len("1/2-1/2"):
		return 7 // a result
	}
	return 8
}
