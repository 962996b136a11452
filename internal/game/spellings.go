package game

import "github.com/ccompress/ccompress/board"

// Archives number the entries of these tables, so format 1 freezes their
// content, order and count. A spelling that is added elsewhere is read, but a
// block keeps it as text.

// An Alphabet has the letter of each kind of piece, from the pawn to the king.
type Alphabet [6]string

// Letter returns the name of a kind of piece.
func (a *Alphabet) Letter(k board.Kind) string { return a[k-board.Pawn] }

// Alphabets are the ways to name pieces.
var Alphabets = [...]Alphabet{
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

// A Language is an index of Alphabets.
type Language = int

// The languages that code names. Those of countries begin at FirstLanguage.
const (
	English       = 0
	LowerCase     = 2
	withPawns     = 3
	Figurines     = 4
	whiteFigurine = 6
	blackFigurine = 7
	FirstLanguage = 8
)

// The other parts of a move, in the ways that they are written. The standard
// way is first.
var (
	ShortCastlings = [...]string{"O-O", "0-0", "o-o", "OO", "O–O", "0–0"}
	LongCastlings  = [...]string{"O-O-O", "0-0-0", "o-o-o", "OOO", "O–O–O", "0–0–0"}
	NullMoves      = [...]string{"--", "Z0", "0000", "@@@@"}
	Separators     = [...]string{"x", "", "-", ":", "×", "–", "X"}
	PromotionSigns = [...]string{"=", "", "(", "/"}
)
