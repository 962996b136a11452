package model

import (
	"bytes"
	"strings"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/moves"
	"github.com/ccompress/ccompress/internal/tags"
	"github.com/ccompress/ccompress/rank"
)

// A tag's form is its text with N for the name and V for the value. The rest
// of it is brackets, quotes and blanks.
const standardTag = `[N "V"]`

// headerSize returns how many of a section's items come up to its last tag.
func (s *section) headerSize() (size int) {
	for i := range s.items {
		switch s.items[i].kind {
		case tagItem:
			size = i + 1
		case numberItem, moveItem, wordItem:
			return size
		}
	}
	return size
}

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

// startOf returns the position that a FEN tag sets up, or the normal one if
// there is no such tag or its position cannot be played on.
func startOf(head *tags.Head) (board.Position, error) {
	if head.FEN == "" {
		return board.Start(), nil
	}
	start, err := board.ParseFEN(head.FEN)
	if err != nil {
		return board.Start(), err
	}
	return start, nil
}

// hasOtherRules reports whether a Variant tag names a game that is not chess or Chess960.
func hasOtherRules(head *tags.Head) bool {
	variant := strings.ToLower(head.Variant)
	for _, part := range []string{"standard", "normal", "classical", "position", "960", "fisch"} {
		if strings.Contains(variant, part) {
			return false
		}
	}
	return variant != "" && variant != "chess"
}

var results = map[string]moves.Result{"1-0": moves.WhiteWins, "0-1": moves.BlackWins, "1/2-1/2": moves.Draw}

// newMainLine returns what the move codec knows of a game before its moves.
func newMainLine(head *tags.Head, start board.Position) moves.Game {
	return moves.Game{
		Start: start, Names: head.Names, Result: results[head.Result],
		Players: rank.Players{Ratings: head.Ratings, Base: max(head.Base, 0), Increment: head.Increment},
	}
}
