package block

import (
	"math/rand/v2"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/tags"
)

// Sample files are nearly all in standard notation. Priming rewrites some of
// them, so that the model of spelling learns how dialects behave.

// A dialect picks the spelling and the ending of a move.
type dialect func(n *notation) (s spelling, ending string)

func randomDialect(random *rand.Rand) dialect {
	const noLetters, square, dash = 1, 1, 2
	letters := uint8(firstLanguage + random.IntN(1+random.IntN(len(alphabets)-firstLanguage)))
	var base spelling
	unchecked, sloppy := random.IntN(6) == 0, false
	switch random.IntN(8) {
	case 0:
		base[pieceField], base[promotedField] = letters, letters
	case 1:
		base[pieceField], base[promotedField] = figurines, figurines
	case 2:
		base[originField], base[separatorField] = square, dash
	case 3:
		base, unchecked = spelling{uint8(kingLeaps), noLetters, square, 0, 0, 1, lowerCase}, true
	case 4:
		base[formField] = 1
	case 5:
		base[signField] = 1
	case 6:
		sloppy = true
	default:
		unchecked = true
	}
	return func(n *notation) (spelling, string) {
		s := base
		if !n.move.IsCastling() {
			s[formField] = 0
		}
		if n.captures {
			s[separatorField] = uint8(boolBit(base[pieceField] == noLetters))
		}
		if sloppy && (n.piece == board.Knight || n.piece == board.Rook) && len(n.origin) == 0 {
			s[originField] = uint8(random.IntN(4))
		}
		if unchecked {
			return s, ""
		}
		return s, string(n.check)
	}
}

// respell returns a block's text with its moves in a dialect.
func respell(b *Block, d dialect) (text []byte) {
	var r reader
	copied := 0
	_, sections := b.sections()
	for _, s := range sections {
		r.readMoves(&s, tags.Summarize(r.readTags(&s)))
		for _, it := range s.items {
			if it.kind != moveItem || it.respelled {
				continue
			}
			n := newNotation(it.move, it.in(s.text))
			spelled, ending := d(&n)
			text = append(n.appendSpelled(append(text, b.plain[copied:it.start]...), &spelled), ending...)
			copied = int(it.end)
		}
	}
	return append(text, b.plain[copied:]...)
}
