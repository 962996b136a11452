package comments

import (
	"bytes"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// In a template, each of these bytes stands for a field. A comment that holds
// one of them itself is coded verbatim.
const (
	holeNumber = 1 + iota
	holeClock
	holeElapsed
	holeEval
	holeLine
	holeSquares
	holeArrows

	maxHoles = 256 // any further ones are plain bytes
)

func isHole(b byte) bool { return holeNumber <= b && b <= holeArrows }

// A shape is a template, cut at its holes.
type shape struct {
	id    uint64 // a hash of the template; 0 if it is not kept
	holes []hole
	tail  []byte
	class uint32
}

// A hole is the place of a field in a shape.
type hole struct {
	before []byte
	kind   byte
	// Holes with the same key are taken for the same quantity, in any shape.
	key    uint64
	series *series
	suffix byte // what follows, or 0
}

// cut makes s the shape of a template, which it refers to.
func (s *shape) cut(template []byte) {
	s.holes, s.class = s.holes[:0], 0
	start := 0
	for i, b := range template {
		if !isHole(b) || len(s.holes) == maxHoles {
			continue
		}
		h := hole{before: template[start:i], kind: b}
		if start = i + 1; start < len(template) {
			h.suffix = template[start]
		}
		h.key = s.keyFor(&h)
		s.holes = append(s.holes, h)
		s.class |= classes[b]
	}
	s.tail = template[start:]
}

var classes = [...]uint32{holeClock: 1, holeElapsed: 1, holeEval: 2, holeLine: 4, holeNumber: 8, holeSquares: 8, holeArrows: 8}

// keyFor names a hole by the word before it. Where there is none, it goes by
// the bytes on either side; holes that are still alike are counted, up to the
// point where they can only be a list.
func (s *shape) keyFor(h *hole) uint64 {
	word := bytes.TrimRight(h.before, " ")
	label := h.before[bytes.LastIndexAny(word, " ,[")+1:]
	key := mix.Hash(mix.HashText(label), uint64(h.kind))
	if len(label) < 2 {
		key += uint64(h.suffix)
	}
	const listLength = 4
	for alike, i := 0, 0; alike < listLength && i < len(s.holes); i++ {
		if s.holes[i].key == key {
			key, alike = mix.Hash(key), alike+1
		}
	}
	return key
}

// usualTemplates are the shapes that every block starts with: those of
// Lichess, Chess.com, ChessBase, cutechess and TCEC.
func usualTemplates() []string {
	const (
		number, line = string(rune(holeNumber)), string(rune(holeLine))

		clock   = "[%clk " + string(rune(holeClock)) + "]"
		elapsed = "[%emt " + string(rune(holeElapsed)) + "]"
		eval    = "[%eval " + string(rune(holeEval)) + "]"
		squares = "[%csl " + string(rune(holeSquares)) + "]"
		arrows  = "[%cal " + string(rune(holeArrows)) + "]"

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
