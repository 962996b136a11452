package block

import (
	"bytes"

	"github.com/ccompress/ccompress/board"
)

// An alphabet has the letter of each kind of piece, from the pawn to the king.
type alphabet [6]string

func (a *alphabet) letter(k board.Kind) string { return a[k-board.Pawn] }

// alphabets are numbered in archives, so their order and count are part of the format.
var alphabets = [...]alphabet{
	{"", "N", "B", "R", "Q", "K"},  // English
	{"", "", "", "", "", ""},       // UCI, and coordinates
	{"", "n", "b", "r", "q", "k"},  // lower case
	{"P", "N", "B", "R", "Q", "K"}, // English, with pawns
	{"", "♘", "♗", "♖", "♕", "♔"},  // white figurines
	{"", "♞", "♝", "♜", "♛", "♚"},  // black figurines
	{"♙", "♘", "♗", "♖", "♕", "♔"}, // white figurines, with pawns
	{"♟", "♞", "♝", "♜", "♛", "♚"}, // black figurines, with pawns
	{"", "S", "L", "T", "D", "K"},  // German, Scandinavian, South Slavic
	{"", "C", "F", "T", "D", "R"},  // French
	{"", "C", "A", "T", "D", "R"},  // Spanish, Italian
	{"", "C", "B", "T", "D", "R"},  // Portuguese
	{"", "P", "L", "T", "D", "K"},  // Dutch
	{"", "S", "G", "W", "H", "K"},  // Polish
	{"", "J", "S", "V", "D", "K"},  // Czech, Slovak
	{"", "H", "F", "B", "V", "K"},  // Hungarian
	{"", "C", "N", "T", "D", "R"},  // Romanian
	{"", "R", "L", "T", "D", "K"},  // Finnish
	{"", "R", "O", "V", "L", "K"},  // Estonian
	{"", "R", "B", "H", "D", "K"},  // Icelandic
	{"", "A", "F", "K", "V", "Ş"},  // Turkish
	{"", "К", "С", "Л", "Ф", "Кр"}, // Russian
	{"", "К", "С", "Т", "Ф", "Кр"}, // Ukrainian
	{"", "Ι", "Α", "Π", "Β", "Ρ"},  // Greek
}

// Indexes of alphabets.
const (
	english       = 0
	lowerCase     = 2
	withPawns     = 3
	figurines     = 4
	whiteFigurine = 6
	blackFigurine = 7
	firstLanguage = 8
)

// The other parts of a move, in the ways that they are written. The standard
// way is first.
var (
	shortCastlings = [...]string{"O-O", "0-0", "o-o", "OO", "O–O", "0–0"}
	longCastlings  = [...]string{"O-O-O", "0-0-0", "o-o-o", "OOO", "O–O–O", "0–0–0"}
	nullMoves      = [...]string{"--", "Z0", "0000", "@@@@"}
	separators     = [...]string{"x", "", "-", ":", "×", "–", "X"}
	promotionSigns = [...]string{"=", "", "(", "/"}
)

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// longestPrefix returns the index of the longest choice that text starts with, or -1.
func longestPrefix(text []byte, choices []string) int {
	best := -1
	for i, choice := range choices {
		if choice != "" && hasPrefix(text, choice) && (best < 0 || len(choice) > len(choices[best])) {
			best = i
		}
	}
	return best
}

// cutPiece takes a piece's letter off the front of text: one of the language's,
// or else an English one or a figurine.
func cutPiece(text []byte, language int) (k board.Kind, rest []byte) {
	for _, a := range [...]int{language, withPawns, whiteFigurine, blackFigurine} {
		if i := longestPrefix(text, alphabets[a][:]); i >= 0 {
			return board.Pawn + board.Kind(i), text[len(alphabets[a][i]):]
		}
	}
	return board.NoKind, text
}

// foreignLanguages returns the alphabets in which a word names a piece, if English is not one.
func foreignLanguages(word []byte) (languages []int) {
	if k, _ := cutPiece(word, english); isFile(word[0]) || k > board.Pawn || longestPrefix(word, shortCastlings[:]) >= 0 {
		return nil
	}
	for a := range alphabets {
		if (a == lowerCase || a >= firstLanguage) && longestPrefix(word, alphabets[a][:]) >= 0 {
			languages = append(languages, a)
		}
	}
	return languages
}

func isFile(b byte) bool  { return b-'a' < 8 }
func isRank(b byte) bool  { return b-'1' < 8 }
func isDigit(b byte) bool { return b-'0' < 10 }

// readMove finds the move that a word means in a language.
func readMove(p *board.Position, word []byte, language int) (board.Move, error) {
	// In lower case, b is a file before it is a bishop.
	if language == english || isFile(word[0]) && isRank(word[len(word)-1]) {
		if m, err := p.ParseSAN(word); err == nil {
			return m, nil
		}
	}
	if i := longestPrefix(word, nullMoves[:]); i >= 0 {
		if p.InCheck() {
			return board.NoMove, board.ErrIllegal
		}
		return board.NullMove, nil
	}
	var buffer [32]byte
	m, err := p.ParseSAN(appendEnglish(buffer[:0], word, language))
	if err != nil && language == lowerCase {
		return p.ParseSAN(appendEnglish(buffer[:0], word, english))
	}
	return m, err
}

// isShortSAN reports whether an English word, which means move m in p and no
// other, is of the form e4, dxe4, Ne4 or Nxe4 and rightly so. That is m in SAN,
// unless it gives check, and saves writing the move to compare the two.
func isShortSAN(word []byte, m board.Move, p *board.Position) bool {
	kind, captures := p.At(m.From()).Kind(), p.At(m.To()) != board.NoPiece
	switch {
	case m == board.NullMove || m.IsCastling() || !isRank(word[len(word)-1]):
		return false
	case captures:
		return len(word) == 4 && word[1] == 'x' && word[0] == initial(kind, m)
	case kind == board.Pawn:
		return len(word) == 2
	}
	return len(word) == 3 && word[0] == initial(kind, m)
}

// initial returns the first letter of a move in SAN.
func initial(kind board.Kind, m board.Move) byte {
	if kind == board.Pawn {
		return nameOf(m.From())[0]
	}
	return alphabets[english].letter(kind)[0]
}

// appendEnglish appends a word as the board reads moves, less whatever trails it.
func appendEnglish(dst, word []byte, language int) []byte {
	switch {
	case longestPrefix(word, longCastlings[:]) >= 0:
		return append(dst, longCastlings[0]...)
	case longestPrefix(word, shortCastlings[:]) >= 0:
		return append(dst, shortCastlings[0]...)
	}
	piece, word := cutPiece(word, language)
	if piece != board.NoKind {
		dst = append(dst, alphabets[withPawns].letter(piece)...)
	}
	end := len(word)
	for end >= 2 && !(isFile(word[end-2]) && isRank(word[end-1])) {
		end--
	}
	if end < 2 {
		return dst
	}
	origin, target, rest := word[:end-2], word[end-2:end], word[end:]
	for _, separator := range separators[1:] {
		origin = bytes.TrimSuffix(origin, []byte(separator))
	}
	dst = append(append(dst, origin...), target...)
	if piece > board.Pawn || target[1] != '1' && target[1] != '8' {
		return dst
	}
	rest = bytes.TrimLeft(rest, "=(/")
	promoted, _ := cutPiece(rest, language)
	if promoted == board.NoKind {
		promoted, _ = cutPiece(rest, lowerCase)
	}
	if promoted > board.Pawn {
		dst = append(dst, alphabets[english].letter(promoted)...)
	}
	return dst
}
