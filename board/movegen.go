package board

// LegalMoves appends the legal moves to dst. Their order is the same in every
// release, because archives depend on it: the king's steps, castling, then the
// moves of knights, bishops, rooks, queens and pawns, each by origin and then
// by target, with promotions from queen down to knight, and en passant last.
func (p *Position) LegalMoves(dst []Move) []Move {
	us, occupied := p.Turn(), p.Occupied()
	own, enemy, king := p.Side(us), p.Side(us.Other()), p.King(us)

	for steps := KingAttacks(king) &^ own; steps != 0; steps &= steps - 1 {
		if to := steps.First(); p.Attackers(to, occupied^king.Bit())&enemy == 0 {
			dst = append(dst, newMove(king, to))
		}
	}
	allowed := ^own
	switch checkers := p.Checkers(); {
	case checkers == 0:
		for rooks := p.castling & own; rooks != 0; rooks &= rooks - 1 {
			if m := newMove(king, rooks.First()) | castling; p.canCastle(m) {
				dst = append(dst, m)
			}
		}
	case checkers.several():
		return dst
	default:
		allowed = checkers | between(king, checkers.First())
	}

	pinned := p.Shields(us)
	for kind := Knight; kind <= Queen; kind++ {
		for pieces := own & p.All(kind); pieces != 0; pieces &= pieces - 1 {
			from := pieces.First()
			targets := Piece(kind).Attacks(from, occupied) & allowed
			if pinned.Has(from) {
				targets &= lineThrough(king, from)
			}
			for ; targets != 0; targets &= targets - 1 {
				dst = append(dst, newMove(from, targets.First()))
			}
		}
	}
	return p.pawnMoves(dst, allowed, pinned)
}

func (p *Position) pawnMoves(dst []Move, allowed, pinned Bitboard) []Move {
	us := p.Turn()
	own := p.Pieces(us, Pawn)
	for pawns := own; pawns != 0; pawns &= pawns - 1 {
		from := pawns.First()
		targets := p.pawnTargets(from) & allowed
		if pinned.Has(from) {
			targets &= lineThrough(p.King(us), from)
		}
		for ; targets != 0; targets &= targets - 1 {
			m := newMove(from, targets.First())
			if targets&(rank1|rank8) == 0 {
				dst = append(dst, m)
				continue
			}
			for kind := Queen; kind >= Knight; kind-- {
				dst = append(dst, m|Move(kind)<<12)
			}
		}
	}
	if p.enPassant != 0 {
		for pawns := own & PawnAttacks(us.Other(), p.enPassant.Bit()); pawns != 0; pawns &= pawns - 1 {
			if m := newMove(pawns.First(), p.enPassant) | enPassant; p.keepsKingSafe(m) {
				dst = append(dst, m)
			}
		}
	}
	return dst
}

// pawnTargets returns where the mover's pawn can step or capture, en passant
// and the safety of its king aside.
func (p *Position) pawnTargets(from Square) Bitboard {
	pawn, empty := from.Bit(), ^p.Occupied()
	if p.turn == White {
		step := pawn << 8 & empty
		return step | step&(rank1<<16)<<8&empty | PawnAttacks(White, pawn)&p.byColor[Black]
	}
	step := pawn >> 8 & empty
	return step | step&(rank8>>16)>>8&empty | PawnAttacks(Black, pawn)&p.byColor[White]
}

// canCastle reports whether castling with a rook that has the right is legal.
func (p *Position) canCastle(m Move) bool {
	king, rook := m.castledSquares()
	others := p.Occupied() &^ m.From().Bit() &^ m.To().Bit()
	walk := between(m.From(), king) | king.Bit() | m.From().Bit()
	if others&(walk|between(m.To(), rook)|rook.Bit()) != 0 {
		return false
	}
	for ; walk != 0; walk &= walk - 1 {
		if p.Attackers(walk.First(), others)&p.Side(p.turn.Other()) != 0 {
			return false
		}
	}
	return true
}

// keepsKingSafe reports whether a move that is otherwise legal, and does not
// castle, leaves the mover out of check.
func (p *Position) keepsKingSafe(m Move) bool {
	occupied := p.Occupied()&^m.From().Bit() | m.To().Bit()
	if m.IsEnPassant() {
		occupied &^= m.passedPawn().Bit()
	}
	king := p.King(p.turn)
	if king == m.From() {
		king = m.To()
	}
	return p.Attackers(king, occupied)&p.Side(p.turn.Other())&^m.To().Bit() == 0
}

// HasMoves reports whether the mover has a legal move.
func (p *Position) HasMoves() bool {
	var buf [128]Move
	return len(p.LegalMoves(buf[:0])) > 0
}
