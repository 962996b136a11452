package comments

import (
	"bytes"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// The kinds of field. In a template's text, each of these bytes stands for a
// field. A comment that holds one of them itself is coded verbatim.
const (
	fieldNumber = 1 + iota
	fieldClock
	fieldElapsed
	fieldEval
	fieldLine
	fieldSquares
	fieldArrows

	maxFields = 256 // any further ones are plain bytes
)

func isFieldByte(b byte) bool { return fieldNumber <= b && b <= fieldArrows }

// A template is the fixed text of a comment, parsed into its fields.
type template struct {
	id         uint64 // a hash of its text; 0 if it is not kept
	fields     []field
	after      []byte
	fieldKinds uint32
}

// A field is a variable part of a template.
type field struct {
	before []byte // the fixed text since the last field
	kind   byte
	// Fields with the same key are taken for the same quantity, in any template.
	key    uint64
	series *series
	suffix byte // what follows, or 0
}

// parse makes s the template that templateText describes. s keeps slices of it.
func (s *template) parse(templateText []byte) {
	s.fields, s.fieldKinds = s.fields[:0], 0
	start := 0
	for i, b := range templateText {
		if !isFieldByte(b) || len(s.fields) == maxFields {
			continue
		}
		h := field{before: templateText[start:i], kind: b}
		if start = i + 1; start < len(templateText) {
			h.suffix = templateText[start]
		}
		h.key = s.keyFor(&h)
		s.fields = append(s.fields, h)
		s.fieldKinds |= fieldKindBits[b]
	}
	s.after = templateText[start:]
}

var fieldKindBits = [...]uint32{fieldClock: 1, fieldElapsed: 1, fieldEval: 2, fieldLine: 4, fieldNumber: 8, fieldSquares: 8, fieldArrows: 8}

// keyFor identifies a field by its label, the word before it. Where there is
// none, it goes by the bytes on either side. Fields that are still alike are
// counted, up to the point where they can only be a list.
func (s *template) keyFor(h *field) uint64 {
	word := bytes.TrimRight(h.before, " ")
	label := h.before[bytes.LastIndexAny(word, " ,[")+1:]
	key := mix.Hash(mix.HashText(label), uint64(h.kind))
	if len(label) < 2 {
		key += uint64(h.suffix)
	}
	const listLength = 4
	for alike, i := 0, 0; alike < listLength && i < len(s.fields); i++ {
		if s.fields[i].key == key {
			key, alike = mix.Hash(key), alike+1
		}
	}
	return key
}

// builtinTemplates are those that every block starts with: the ones that
// Lichess, Chess.com, ChessBase, cutechess and TCEC write.
func builtinTemplates() []string {
	const (
		number, line = string(rune(fieldNumber)), string(rune(fieldLine))

		clock   = "[%clk " + string(rune(fieldClock)) + "]"
		elapsed = "[%emt " + string(rune(fieldElapsed)) + "]"
		eval    = "[%eval " + string(rune(fieldEval)) + "]"
		squares = "[%csl " + string(rune(fieldSquares)) + "]"
		arrows  = "[%cal " + string(rune(fieldArrows)) + "]"

		depths   = "d=" + number + ", sd=" + number + ", "
		material = "mb=" + number + number + number + number + number + ","
		search   = "mt=" + number + ", tl=" + number + ", s=" + number + ", n=" + number + ", pv=" + line +
			", tb=" + number + ", h=" + number + ", ph=" + number + ", wv=" + number +
			", R50=" + number + ", Rd=" + number + ", Rr=" + number + ", " + material
	)
	templates := []string{
		" " + clock + " ", clock, " " + eval + " " + clock + " ", " " + eval + " ",
		elapsed, clock + "[%timestamp " + number + "]", "book", number + "/" + number + " " + number + "s",
		" " + arrows + " ", " " + squares + " ", " " + squares + arrows + " ", arrows, squares,
		"book, " + material, depths + search, depths + "pd=" + line + ", " + search,
	}
	for _, judgement := range []string{"Inaccuracy", "Mistake", "Blunder"} {
		text := judgement + ". " + line + " was best. "
		templates = append(templates, " "+text, " ("+number+" → "+number+") "+text)
	}
	for _, judgement := range []string{"Checkmate is now unavoidable", "Lost forced checkmate sequence"} {
		templates = append(templates, " "+judgement+". "+line+" was best. ")
	}
	return templates
}
