package block

import (
	"bytes"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/comments"
)

// codeBody codes the items of a section from first on, and the gap after them.
// A decoder gets the place in m.out of the items without the outer gaps.
func (m *textModel) codeBody(s section, first int) (from, to int) {
	at := s.start
	if first > 0 {
		at = int(s.items[first-1].end)
	}
	end := item{start: uint32(len(s.text)), end: uint32(len(s.text)), kind: endItem}
	for i := first; m.healthy(); i++ {
		it := &end
		if i < len(s.items) {
			it = &s.items[i]
		}
		gap, text := s.text[at:it.start], it.in(s.text)
		at = int(it.end)
		k, word := m.shapeOf(it.kind, text)
		got := m.codeShape(k, gap, word)
		to = len(m.out)
		write(m, got.gap)
		if got.kind == endItem {
			break
		}
		if i == first {
			from = len(m.out)
		}
		m.codeContent(got, it, text)
		if m.mayStartRun(got) {
			if run := m.codeRun(&s, i+1, got.gap); run > 0 {
				i += run
				at = int(s.items[i].end)
			}
		}
	}
	return from, max(from, to)
}

// shapeOf returns the kind and word that an item is coded with.
func (m *textModel) shapeOf(k kind, text []byte) (kind, []byte) {
	switch k {
	case numberItem:
		value, digits := leadingNumber(text)
		if value != m.line.ply/2 {
			k = renumberItem
		}
		return k, text[digits:]
	case signItem, resultItem:
		return k, text
	case textItem:
		if len(text) <= maxSign {
			return signItem, text
		}
	}
	return k, nil
}

// codeContent codes what an item's shape leaves open.
func (m *textModel) codeContent(s *shape, it *item, text []byte) {
	m.commentEnd = 0
	switch s.kind {
	case moveItem, nullItem:
		m.codeMove(s.kind, it, text)
	case renumberItem:
		m.renumber(text)
		fallthrough
	case numberItem:
		if m.decoding {
			m.out = append(appendNumber(m.out, m.line.ply/2), s.word...)
		}
	case commentItem:
		m.codeComment(text)
	case signItem:
		m.mark(s.word)
		write(m, s.word)
	case resultItem:
		write(m, s.word)
	case openItem:
		m.open()
		write(m, "(")
	case closeItem:
		m.close()
		write(m, ")")
	case wordItem:
		before := m.c.Spent()
		write(m, m.codeWord(text))
		m.charge(TextPart, before)
		m.line.broken = true
		m.advance()
	case lineCommentItem, textItem:
		write(m, m.codeProse(text))
	default:
		m.fail(errDamaged)
	}
}

// renumber codes a move number that is not the one due. The line counts on from it.
func (m *textModel) renumber(text []byte) {
	const limit = 1e9 // only damage goes past maxNumberSize digits
	value, _ := leadingNumber(text)
	due := m.line.ply / 2
	if m.mix.Flag(m.c, styleKind, value == 1, numberStyle, uint64(min(m.played, 1))<<8|numberStyle) {
		value = 1
	} else {
		value = due + m.mix.Int(m.c, numberKind, value-due, 0, m.layout.recent&0xff, uint64(due))
	}
	m.line.ply = 2*min(max(value, 0), limit) + m.line.ply&1
}

// mark takes note of a sign that judges the last move.
func (m *textModel) mark(sign string) {
	const marks = 6
	for i, word := range commonWords[firstMark : firstMark+2*marks] {
		if word == sign {
			m.line.mark = uint8(i%marks + 1)
		}
	}
	m.seen |= 1 << signItem
	m.line.quiet = 0
}

func (m *textModel) codeComment(text []byte) {
	if !m.decoding {
		text = text[1 : len(text)-1]
	}
	l := m.current()
	m.place = comments.Place{After: &l.after, Move: l.move, Ply: m.played, Variation: m.depth > 0, Mark: l.mark}
	if l.move != board.NoMove {
		m.place.Before = &l.before
	}
	before := m.c.Spent()
	body, err := m.comments.Code(m.c, &m.place, text, max(m.room-len(m.out), 0))
	m.charge(CommentsPart, before)
	m.fail(err)
	if m.decoding {
		m.out = append(append(append(m.out, '{'), body...), '}')
	}
	m.commented, m.commentEnd, l.quiet = true, endingOf(body), 0
	if suggested, ok := m.comments.Suggested(); ok {
		l.suggested = suggested
	}
}

// endingOf tells a comment that ends a sentence from one that leads into a move.
func endingOf(body []byte) byte {
	body = bytes.TrimRight(body, " ")
	if len(body) == 0 {
		return ' '
	}
	switch last := body[len(body)-1]; {
	case isDigit(last):
		return '0'
	case last|0x20-'a' < 26 || last >= 0x80:
		return 'a'
	default:
		return last
	}
}
