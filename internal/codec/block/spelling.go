package block

import (
	"bytes"
	"strings"

	"github.com/ccompress/ccompress/board"
)

// A field is one part of a written move.
type field int

// The fields, in the order in which they are written.
const (
	formField      field = iota // castling or a null move as a whole
	pieceField                  // the alphabet of the piece's letter
	originField                 // as in SAN, the square, the file, the rank, or nothing
	separatorField              // what stands before the target
	targetField                 // has one option
	signField                   // what stands before a promoted piece
	promotedField               // the alphabet of that piece
	fields
)

// The forms of castling that come after those of shortCastlings.
const (
	kingLeaps = len(shortCastlings) + iota
	kingTakesRook
	castlingForms
)

// A spelling holds an option for each field. All zeros is standard.
type spelling [fields]uint8

// A notation is a move taken apart, to be written in any spelling.
type notation struct {
	move     board.Move
	piece    board.Kind
	origin   []byte // as much as SAN gives
	captures bool
	check    []byte // SAN's "", "+" or "#"
}

// newNotation takes a move with its standard text.
func newNotation(m board.Move, san []byte) notation {
	bare := san
	if last := san[len(san)-1]; last == '+' || last == '#' {
		bare = san[:len(san)-1]
	}
	n := notation{move: m, piece: board.King, check: san[len(bare):]}
	if m == board.NullMove || m.IsCastling() {
		return n
	}
	if n.piece = board.Pawn; !isFile(bare[0]) {
		n.piece, bare = board.Knight+board.Kind(strings.IndexByte("NBRQK", bare[0])), bare[1:]
	}
	if m.Promotion() != board.NoKind {
		bare = bare[:len(bare)-len("=Q")]
	}
	n.origin, n.captures = bytes.CutSuffix(bare[:len(bare)-len("e4")], []byte("x"))
	return n
}

// options returns how many ways there are to write a field, after the fields before it.
func (n *notation) options(s *spelling, f field) int {
	switch {
	case f == formField && n.move == board.NullMove:
		return len(nullMoves)
	case f == formField && n.move.IsCastling():
		return castlingForms
	case n.isWhole(s):
		return 1
	case f == pieceField, f == promotedField && n.move.Promotion() != board.NoKind:
		return len(alphabets)
	case f == originField:
		return 5
	case f == separatorField:
		return len(separators)
	case f == signField && n.move.Promotion() != board.NoKind:
		return len(promotionSigns)
	}
	return 1
}

// isWhole reports whether the form is all that is written.
func (n *notation) isWhole(s *spelling) bool {
	return n.move == board.NullMove || n.move.IsCastling() && int(s[formField]) < kingLeaps
}

// appendField appends one field as s spells it.
func (n *notation) appendField(dst []byte, s *spelling, f field) []byte {
	option, promoted := s[f], n.move.Promotion()
	switch {
	case n.isWhole(s) != (f == formField), f >= signField && promoted == board.NoKind:
		return dst
	case f == formField && n.move == board.NullMove:
		return append(dst, nullMoves[option]...)
	case f == formField && n.move.To() > n.move.From():
		return append(dst, shortCastlings[option]...)
	case f == formField:
		return append(dst, longCastlings[option]...)
	case f == pieceField:
		return append(dst, alphabets[option].letter(n.piece)...)
	case f == originField:
		square := nameOf(n.move.From())
		return append(dst, [...][]byte{n.origin, square[:], square[:1], square[1:], nil}[option]...)
	case f == separatorField:
		if !n.captures && option < 2 {
			option ^= 1 // the standard one is "x" for a capture, and else none
		}
		return append(dst, separators[option]...)
	case f == targetField:
		square := nameOf(n.target(s))
		return append(dst, square[:]...)
	case f == signField:
		return append(dst, promotionSigns[option]...)
	}
	dst = append(dst, alphabets[option].letter(promoted)...)
	if promotionSigns[s[signField]] == "(" {
		dst = append(dst, ')')
	}
	return dst
}

func (n *notation) target(s *spelling) board.Square {
	to := n.move.To()
	switch {
	case int(s[formField]) != kingLeaps:
		return to
	case to > n.move.From():
		return board.NewSquare(6, to.Rank())
	}
	return board.NewSquare(2, to.Rank())
}

func nameOf(s board.Square) [2]byte { return [2]byte{'a' + byte(s.File()), '1' + byte(s.Rank())} }

// appendSpelled appends the move up to its sign of check.
func (n *notation) appendSpelled(dst []byte, s *spelling) []byte {
	for f := range fields {
		dst = n.appendField(dst, s, f)
	}
	return dst
}

// match sets the fields of s from f on so that they spell the start of word,
// and returns the rest of it. Where several options would do, it takes the
// standard one, or else the usual one.
func (n *notation) match(word []byte, s, usual *spelling, f field) (rest []byte, ok bool) {
	if f == fields {
		return word, true
	}
	var (
		buffer [16]byte
		tried  uint32 // lengths of text that led nowhere
	)
	options := n.options(s, f)
	for i := -2; i < options; i++ {
		s[f] = uint8(max(i, 0))
		if i == -1 {
			s[f] = usual[f] % uint8(options)
		}
		text := n.appendField(buffer[:0], s, f)
		if f == promotedField && options > 1 && len(text) == 0 {
			continue // the letter would be taken for an ending
		}
		if !bytes.HasPrefix(word, text) || f != formField && tried>>len(text)&1 != 0 {
			continue
		}
		if rest, ok = n.match(word[len(text):], s, usual, f+1); ok {
			return rest, true
		}
		tried |= 1 << len(text)
	}
	return nil, false
}
