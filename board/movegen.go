package board

// LegalMoves appends the legal moves to dst. Their order is the same in every
// release, because archives depend on it: the king's steps, castling, the moves
// of knights, bishops, rooks and queens, each by origin and then by target, and
// last those of pawns.
func (p *Position) LegalMoves(dst []Move) []Move {
	us, occupied := p.Turn(), p.Occupied()
	own, king := p.Side(us), p.King(us)
	dst = appendMoves(dst, king, p.safeSteps(king))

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

	pinned := p.Shields(us) & own
	open := func(from Square) Bitboard {
		if pinned.Has(from) {
			return allowed & lineThrough(king, from)
		}
		return allowed
	}
	for set := own & p.byKind[Knight] &^ pinned; set != 0; set &= set - 1 {
		dst = appendMoves(dst, set.First(), KnightAttacks(set.First())&allowed)
	}
	for set := own & p.byKind[Bishop]; set != 0; set &= set - 1 {
		from := set.First()
		dst = appendMoves(dst, from, BishopAttacks(from, occupied)&open(from))
	}
	for set := own & p.byKind[Rook]; set != 0; set &= set - 1 {
		from := set.First()
		dst = appendMoves(dst, from, RookAttacks(from, occupied)&open(from))
	}
	for set := own & p.byKind[Queen]; set != 0; set &= set - 1 {
		from := set.First()
		dst = appendMoves(dst, from, (BishopAttacks(from, occupied)|RookAttacks(from, occupied))&open(from))
	}
	return p.pawnMoves(dst, allowed, pinned)
}

func appendMoves(dst []Move, from Square, targets Bitboard) []Move {
	for ; targets != 0; targets &= targets - 1 {
		dst = append(dst, newMove(from, targets.First()))
	}
	return dst
}

// safeSteps returns where the mover's king can go.
func (p *Position) safeSteps(king Square) Bitboard {
	them, k := p.turn.Other(), &p.byKind
	enemy, occupied := p.Side(them), p.Occupied()^king.Bit()
	diagonal, straight := enemy&(k[Bishop]|k[Queen]), enemy&(k[Rook]|k[Queen])
	steps := KingAttacks(king) &^ p.Side(p.turn) &^ PawnAttacks(them, enemy&k[Pawn]) &^ KingAttacks(p.King(them))
	for set := steps; set != 0; set &= set - 1 {
		to := set.First()
		attackers := KnightAttacks(to)&enemy&k[Knight] | BishopAttacks(to, occupied)&diagonal | RookAttacks(to, occupied)&straight
		steps &^= (attackers | -attackers) >> 63 << to
	}
	return steps
}

// pawnMoves appends the steps, double steps and captures towards each wing of
// the ordinary pawns, by target; then the moves of pinned and promoting pawns,
// by origin and target and from queen down to knight; and en passant last.
func (p *Position) pawnMoves(dst []Move, allowed, pinned Bitboard) []Move {
	us, empty := p.Turn(), ^p.Occupied()
	own, victims := p.Pieces(us, Pawn), p.Side(us.Other())&allowed
	forward, third, seventh := 8, rank1<<16, rank8>>8
	if us == Black {
		forward, third, seventh = -8, rank8>>16, rank1<<8
	}
	plain := own &^ pinned &^ seventh
	steps := plain.shift(forward) & empty
	dst = appendShifted(dst, forward, steps&allowed)
	dst = appendShifted(dst, 2*forward, (steps&third).shift(forward)&empty&allowed)
	dst = appendShifted(dst, forward-1, (plain&^fileA).shift(forward-1)&victims)
	dst = appendShifted(dst, forward+1, (plain&^fileH).shift(forward+1)&victims)

	for pawns := own &^ plain; pawns != 0; pawns &= pawns - 1 {
		from := pawns.First()
		targets := p.pawnTargets(from) & allowed
		if pinned.Has(from) {
			targets &= lineThrough(p.King(us), from)
		}
		if !seventh.Has(from) {
			dst = appendMoves(dst, from, targets)
			continue
		}
		for ; targets != 0; targets &= targets - 1 {
			for kind := Queen; kind >= Knight; kind-- {
				dst = append(dst, newMove(from, targets.First())|Move(kind)<<12)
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

// appendShifted appends moves that each come from so many squares before their target.
func appendShifted(dst []Move, shift int, targets Bitboard) []Move {
	for ; targets != 0; targets &= targets - 1 {
		dst = append(dst, newMove(targets.First()-Square(shift), targets.First()))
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
	walk := span(m.From(), king)
	if others&(walk|span(m.To(), rook)) != 0 {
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
	if p.safeSteps(p.King(p.turn)) != 0 {
		return true
	}
	var buf [128]Move
	return len(p.LegalMoves(buf[:0])) > 0
}
