package block

import (
	"bytes"
	"strings"

	"github.com/ccompress/ccompress/internal/codec/tags"
)

// A tag's form is its text with N for the name and V for the value. The rest
// of it is brackets, quotes and blanks.
const standardTag = `[N "V"]`

// codeHeader codes how a game's tags are written, and what lies among them.
func (m *textModel) codeHeader(s section, list []tags.Tag) {
	m.inHeader, m.layout.recent, m.layout.word = true, uint64(endItem), ""
	at := s.start
	for i := 0; len(list) > 0 && m.healthy(); i++ {
		var it item
		if !m.decoding {
			it = s.items[i]
		}
		gap, text := s.text[at:it.start], it.in(s.text)
		at = int(it.end)
		var form []byte
		if it.kind == tagItem {
			m.form = appendForm(m.form[:0], text, list[0])
			form = m.form
		}
		got := m.codeShape(it.kind, gap, form)
		write(m, got.gap)
		if got.kind != tagItem {
			write(m, m.codeProse(text))
			continue
		}
		if m.decoding {
			m.out = appendTag(m.out, got.word, list[0])
		}
		list = list[1:]
	}
}

func appendForm(dst, text []byte, tag tags.Tag) []byte {
	name, value := 1, len(tag.Name)+len(`[ "`)
	if len(text) == value+len(tag.Value)+len(`"]`) && text[name] > ' ' && text[value-2] == ' ' && text[value-1] == '"' {
		return append(dst, standardTag...)
	}
	name += bytes.Index(text[1:], tag.Name)
	if value = bytes.IndexByte(text, '"') + 1; value == 0 {
		value = len(text)
	}
	dst = append(append(dst, text[:name]...), 'N')
	dst = append(append(dst, text[name+len(tag.Name):value]...), 'V')
	return append(dst, text[value+len(tag.Value):]...)
}

func appendTag(dst []byte, form string, tag tags.Tag) []byte {
	if form == standardTag {
		dst = append(append(dst, '['), tag.Name...)
		dst = append(append(dst, ' ', '"'), tag.Value...)
		return append(dst, '"', ']')
	}
	before, after, _ := strings.Cut(form, "N")
	between, after, _ := strings.Cut(after, "V")
	dst = append(append(dst, before...), tag.Name...)
	dst = append(append(dst, between...), tag.Value...)
	return append(dst, after...)
}
