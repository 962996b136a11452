// Package board holds the rules of chess and Chess960: positions, legal moves,
// and the FEN, SAN and UCI notations.
//
// Begin with [Start] or [ParseFEN]. A [Position] is a small value: copy it to
// branch. Every position that this package gives out can be played on, and
// generating or playing moves does not allocate.
//
// Format 1 freezes what decoding calls: the texts that [ParseFEN] accepts and
// their positions, the order of [Position.LegalMoves], the spelling of
// [Position.PlaySAN], [Position.FEN] and [Move.AppendUCI], the values of a [Move],
// and [Position.Hash].
package board

import "math/bits"

// A Color is a side.
type Color uint8

// The two sides.
const (
	White Color = iota
	Black
)

// Other returns the opposing side.
func (c Color) Other() Color { return c ^ 1 }

// A Kind is a type of piece, without its color.
type Kind uint8

// The kinds of piece. NoKind is the kind of an empty square.
const (
	NoKind Kind = iota
	Pawn
	Knight
	Bishop
	Rook
	Queen
	King
)

const kindLetters = " PNBRQK "

// A Piece is a kind with a color.
type Piece uint8

// NoPiece stands on an empty square.
const NoPiece Piece = 0

// NewPiece returns the piece of the given color and kind.
func NewPiece(c Color, k Kind) Piece { return Piece(c)<<3 | Piece(k) }

// Kind returns the piece's kind, or NoKind for NoPiece.
func (p Piece) Kind() Kind { return Kind(p & 7) }

// Color returns the piece's side.
func (p Piece) Color() Color { return Color(p >> 3 & 1) }

// A Square is numbered from 0 for a1, through 7 for h1, to 63 for h8.
type Square uint8

// NewSquare returns the square on a file and a rank, both counted from 0.
func NewSquare(file, rank int) Square { return Square(rank<<3 | file) }

// File returns 0 for the a-file, up to 7 for the h-file.
func (s Square) File() int { return int(s & 7) }

// Rank returns 0 for the first rank, up to 7 for the eighth.
func (s Square) Rank() int { return int(s >> 3 & 7) }

// Bit returns the set that holds s alone.
func (s Square) Bit() Bitboard { return 1 << (s & 63) }

// String returns the square's name, such as "e4".
func (s Square) String() string { return string(s.appendName(nil)) }

func (s Square) appendName(dst []byte) []byte {
	return append(dst, 'a'+byte(s.File()), '1'+byte(s.Rank()))
}

func isFile(c byte) bool { return 'a' <= c && c <= 'h' }
func isRank(c byte) bool { return '1' <= c && c <= '8' }

func squareNamed(file, rank byte) Square { return NewSquare(int(file-'a'), int(rank-'1')) }

// A Bitboard is a set of squares, with bit n for Square n.
type Bitboard uint64

const (
	fileA Bitboard = 0x0101010101010101
	fileH          = fileA << 7
	rank1 Bitboard = 0xff
	rank8          = rank1 << 56
)

// Has reports whether s is in the set.
func (b Bitboard) Has(s Square) bool { return b>>(s&63)&1 != 0 }

// Count returns the number of squares in the set.
func (b Bitboard) Count() int { return bits.OnesCount64(uint64(b)) }

// First returns the lowest square of a set that is not empty.
func (b Bitboard) First() Square { return Square(bits.TrailingZeros64(uint64(b) | 1<<63)) }

func (b Bitboard) last() Square { return Square(bits.Len64(uint64(b)) - 1) }

// shift moves the squares by n, which must leave them all on the board.
func (b Bitboard) shift(n int) Bitboard { return Bitboard(bits.RotateLeft64(uint64(b), n)) }

func (b Bitboard) several() bool { return b&(b-1) != 0 }

func (s Square) fileSet() Bitboard { return fileA << (s & 7) }
func (s Square) rankSet() Bitboard { return rank1 << (s & 56) }

func homeRank(c Color) Bitboard { return rank1 << (56 * (c & 1)) }
