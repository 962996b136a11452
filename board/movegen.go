package board

// LegalMoves appends the legal moves to dst. Their order is the same in every
// release, because archives depend on it:
//
//  1. the king's steps, and castling
//  2. knights, bishops, rooks and queens, each by origin and then by target
//  3. pawns' steps, double steps and captures towards each wing, by target
//  4. pawns that are pinned or promote, by origin, by target and from queen to knight
//  5. en passant
func (p *Position) LegalMoves(dst []Move) []Move {
	us, occupied := p.Turn(), p.Occupied()
	own, king := p.Side(us), p.King(us)
	guarded := p.guarded()
	fans := append(make([]fan, 0, usualFans), fanFrom(king, KingAttacks(king)&^own&^guarded))

	allowed, castles := ^own, fan{base: Move(king) | castling, step: toStep}
	if guarded.Has(king) {
		checkers := p.Checkers()
		if checkers.several() {
			return unfold(dst, fans)
		}
		allowed = checkers | between(king, checkers.First())
	} else {
		for rooks := p.castling & own; rooks != 0; rooks &= rooks - 1 {
			if p.canCastle(newMove(king, rooks.First()) | castling) {
				castles.targets |= rooks & -rooks
			}
		}
	}
	fans = append(fans, castles)

	pinned := p.Shields(us) & own
	open := func(from Square) Bitboard {
		if pinned.Has(from) {
			return allowed & lineThrough(king, from)
		}
		return allowed
	}
	for set := own & p.byKind[Knight] &^ pinned; set != 0; set &= set - 1 {
		fans = append(fans, fanFrom(set.First(), KnightAttacks(set.First())&allowed))
	}
	for set := own & p.byKind[Bishop]; set != 0; set &= set - 1 {
		from := set.First()
		fans = append(fans, fanFrom(from, BishopAttacks(from, occupied)&open(from)))
	}
	for set := own & p.byKind[Rook]; set != 0; set &= set - 1 {
		from := set.First()
		fans = append(fans, fanFrom(from, RookAttacks(from, occupied)&open(from)))
	}
	for set := own & p.byKind[Queen]; set != 0; set &= set - 1 {
		from := set.First()
		fans = append(fans, fanFrom(from, (BishopAttacks(from, occupied)|RookAttacks(from, occupied))&open(from)))
	}

	forward, third, seventh := 8, rank1<<16, rank8>>8
	if us == Black {
		forward, third, seventh = -8, rank8>>16, rank1<<8
	}
	plain, victims := own&p.byKind[Pawn]&^pinned&^seventh, occupied&allowed
	steps := plain.shift(forward) &^ occupied
	fans = append(fans,
		fanAlong(forward, steps&allowed),
		fanAlong(2*forward, (steps&third).shift(forward)&^occupied&allowed),
		fanAlong(forward-1, (plain&^fileA).shift(forward-1)&victims),
		fanAlong(forward+1, (plain&^fileH).shift(forward+1)&victims))
	dst = unfold(dst, fans)
	if others := own & p.byKind[Pawn] &^ plain; others != 0 || p.enPassant != 0 {
		return p.rarePawnMoves(dst, others, allowed, pinned)
	}
	return dst
}

// guarded returns the squares that the other side would attack if the mover's
// king were off the board, as it cannot hide behind itself.
func (p *Position) guarded() Bitboard {
	them, k := p.turn.Other(), &p.byKind
	enemy, occupied := p.Side(them), p.Occupied()&^p.Pieces(p.turn, King)
	return PawnAttacks(them, enemy&k[Pawn]) | KingAttacks(p.King(them)) |
		attacksOfAll(enemy&k[Knight], enemy&(k[Bishop]|k[Queen]), enemy&(k[Rook]|k[Queen]), occupied)
}

// rarePawnMoves appends the moves of pawns that are pinned or promote, and en passant.
func (p *Position) rarePawnMoves(dst []Move, pawns, allowed, pinned Bitboard) []Move {
	us := p.Turn()
	for ; pawns != 0; pawns &= pawns - 1 {
		from := pawns.First()
		targets := p.pawnTargets(from) & allowed
		if pinned.Has(from) {
			targets &= lineThrough(p.King(us), from)
		}
		if targets&(rank1|rank8) == 0 {
			dst = unfoldPlain(dst, []fan{fanFrom(from, targets)})
			continue
		}
		for ; targets != 0; targets &= targets - 1 {
			for kind := Queen; kind >= Knight; kind-- {
				dst = append(dst, newMove(from, targets.First())|Move(kind)<<12)
			}
		}
	}
	if p.enPassant != 0 {
		for pawns := p.Pieces(us, Pawn) & PawnAttacks(us.Other(), p.enPassant.Bit()); pawns != 0; pawns &= pawns - 1 {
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
	if KingAttacks(p.King(p.turn))&^p.Side(p.turn)&^p.guarded() != 0 {
		return true
	}
	var buf [128]Move
	return len(p.LegalMoves(buf[:0])) > 0
}
