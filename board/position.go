package board

import "math/bits"

// A Position is a state of the game: all that a FEN holds. The zero Position
// is not playable; use [Start] or [ParseFEN].
type Position struct {
	byKind    [8]Bitboard // byKind[NoKind] is unused
	byColor   [2]Bitboard
	castling  Bitboard // the rooks that may still castle
	squares   [64]Piece
	quiet     int32 // plies since a capture or a pawn move
	number    int32
	enPassant Square // 0 unless a capture there is legal
	turn      Color
}

var start = func() (p Position) {
	for file, kind := range [8]Kind{Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook} {
		p.put(NewSquare(file, 0), NewPiece(White, kind))
		p.put(NewSquare(file, 1), NewPiece(White, Pawn))
		p.put(NewSquare(file, 6), NewPiece(Black, Pawn))
		p.put(NewSquare(file, 7), NewPiece(Black, kind))
	}
	p.castling, p.number = p.byKind[Rook], 1
	return p
}()

// Start returns the position from which a normal game begins.
func Start() Position { return start }

// Turn returns the side to move.
func (p *Position) Turn() Color { return p.turn & 1 }

// At returns the piece on a square, or NoPiece.
func (p *Position) At(s Square) Piece { return p.squares[s&63] }

// Squares returns the piece on each square, or NoPiece.
func (p *Position) Squares() [64]Piece { return p.squares }

// Occupied returns the squares that hold a piece.
func (p *Position) Occupied() Bitboard { return p.byColor[White] | p.byColor[Black] }

// Side returns the squares of one side's pieces.
func (p *Position) Side(c Color) Bitboard { return p.byColor[c&1] }

// All returns the squares of both sides' pieces of one kind.
func (p *Position) All(k Kind) Bitboard { return p.byKind[k&7] }

// Pieces returns the squares of one side's pieces of one kind.
func (p *Position) Pieces(c Color, k Kind) Bitboard { return p.Side(c) & p.All(k) }

// King returns the square of a side's king.
func (p *Position) King(c Color) Square { return p.Pieces(c, King).First() }

// CastlingRooks returns the rooks of both sides that keep the right to castle.
func (p *Position) CastlingRooks() Bitboard { return p.castling }

// EnPassant returns the square to which a pawn can legally capture en passant.
func (p *Position) EnPassant() (s Square, ok bool) { return p.enPassant, p.enPassant != 0 }

// QuietPlies returns the number of plies since the last capture or pawn move.
func (p *Position) QuietPlies() int { return int(p.quiet) }

// MoveNumber returns the number of the move about to be played.
func (p *Position) MoveNumber() int { return int(p.number) }

// Chess960 reports whether a king or rook that may still castle stands where
// it could not in normal chess. Otherwise the two games have the same rules.
func (p *Position) Chess960() bool {
	for c := range Color(2) {
		if p.castling&homeRank(c) != 0 && p.King(c).File() != 4 {
			return true
		}
	}
	return p.castling&^(fileA|fileH) != 0
}

// Hash returns a digest of the position without its move counters. It is the
// same in every release, because archives depend on it.
func (p *Position) Hash() uint64 {
	h := uint64(p.enPassant)<<8 | uint64(p.turn)
	for _, set := range [...]Bitboard{
		p.byColor[White], p.byKind[Pawn] | p.castling, p.byKind[Knight] | p.byKind[King],
		p.byKind[Bishop] | p.byKind[Queen], p.byKind[Rook] | p.byKind[Queen] | p.byKind[King],
	} {
		hi, lo := bits.Mul64(h^uint64(set)^0x5851f42d4c957f2d, 0x9e3779b97f4a7c15)
		h = hi ^ lo
	}
	return h
}

// Attackers returns the pieces of both sides that attack s, were the given
// squares the occupied ones.
func (p *Position) Attackers(s Square, occupied Bitboard) Bitboard {
	k := &p.byKind
	return occupied & (KnightAttacks(s)&k[Knight] | KingAttacks(s)&k[King] |
		BishopAttacks(s, occupied)&(k[Bishop]|k[Queen]) | RookAttacks(s, occupied)&(k[Rook]|k[Queen]) |
		(pawnCaptures[White][s&63]&p.byColor[Black]|pawnCaptures[Black][s&63]&p.byColor[White])&k[Pawn])
}

// Checkers returns the pieces that attack the mover's king.
func (p *Position) Checkers() Bitboard {
	return p.Attackers(p.King(p.turn), p.Occupied()) & p.Side(p.turn.Other())
}

// InCheck reports whether the mover's king is attacked.
func (p *Position) InCheck() bool { return p.Checkers() != 0 }

// Shields returns the pieces, of either side, that stand alone between c's
// king and an enemy slider: c's are pinned, and the others can discover check.
func (p *Position) Shields(c Color) (shields Bitboard) {
	king, k := p.King(c), &p.byKind
	snipers := (diagonal[king]|antidiagonal[king])&(k[Bishop]|k[Queen]) |
		(king.fileSet()|king.rankSet())&(k[Rook]|k[Queen])
	for snipers &= p.Side(c.Other()); snipers != 0; snipers &= snipers - 1 {
		if blockers := between(king, snipers.First()) & p.Occupied(); !blockers.several() {
			shields |= blockers
		}
	}
	return shields
}

// Play makes a move, which must be legal, or NullMove when not in check.
func (p *Position) Play(m Move) {
	us, from, to := p.turn, m.From(), m.To()
	p.turn, p.enPassant = us.Other(), 0
	p.number += int32(us)
	p.quiet++
	if m == NullMove {
		return
	}
	piece := p.take(from)
	if piece.Kind() == King {
		p.castling &^= homeRank(us)
	}
	p.castling &^= from.Bit() | to.Bit()
	switch {
	case m&special == 0:
	case m.IsCastling():
		king, rook := m.castledSquares()
		p.put(rook, p.take(to))
		p.put(king, piece)
		return
	case m.IsEnPassant():
		p.take(m.passedPawn())
	default:
		piece, p.quiet = NewPiece(us, m.Promotion()), 0
	}
	// Captures and pawn moves are hard to predict, so this has no branch on them.
	const pawns = 1<<Pawn | 1<<(8+Pawn)
	isPawn, victim := Piece(uint(pawns)>>(piece&15)&1), p.take(to)
	p.put(to, piece)
	quiet := p.quiet
	if victim|isPawn != 0 {
		quiet = 0
	}
	p.quiet = quiet
	if Piece(from^to)*isPawn == 16 {
		p.offerEnPassant(to ^ 8)
	}
}

// offerEnPassant records the square only where it makes a move legal, so that
// equal positions are equal values.
func (p *Position) offerEnPassant(s Square) {
	pawns := PawnAttacks(p.turn.Other(), s.Bit()) & p.Pieces(p.turn, Pawn)
	for ; pawns != 0; pawns &= pawns - 1 {
		if p.keepsKingSafe(newMove(pawns.First(), s) | enPassant) {
			p.enPassant = s
		}
	}
}

func (p *Position) put(s Square, piece Piece) {
	p.squares[s&63] = piece
	p.byKind[piece.Kind()] |= s.Bit()
	p.byColor[piece.Color()] |= s.Bit()
}

func (p *Position) take(s Square) Piece {
	piece := p.squares[s&63]
	p.squares[s&63] = NoPiece
	p.byKind[piece.Kind()] &^= s.Bit()
	p.byColor[piece.Color()] &^= s.Bit()
	return piece
}
