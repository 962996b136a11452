package features

import "github.com/ccompress/ccompress/board"

// A survey tells who attacks what, and how safe each piece of both sides is.
type survey struct {
	control     [2]control // by color
	attacked    board.Bitboard
	defended    board.Bitboard
	harried     board.Bitboard // attacked by a piece of less worth
	outnumbered board.Bitboard // attacked twice, and defended less
}

// statuses is the number of values that survey.status returns.
const statuses = 16

func (s *survey) measure(p *board.Position) {
	measureControls(&s.control, p)
	s.attacked, s.defended, s.harried, s.outnumbered = 0, 0, 0, 0
	for side := range board.Color(2) {
		own, ours, theirs := p.Side(side), &s.control[side], &s.control[side.Other()&1]
		s.attacked |= own & theirs.all
		s.defended |= own & ours.all
		s.outnumbered |= own & theirs.twice &^ ours.twice
		s.harried |= own & (theirs.by[board.Pawn]&^p.All(board.Pawn) |
			(theirs.by[board.Knight]|theirs.by[board.Bishop])&(p.All(board.Rook)|p.All(board.Queen)) |
			theirs.by[board.Rook]&p.All(board.Queen))
	}
}

func (s *survey) status(at board.Square) int {
	return bit(s.attacked, at) | bit(s.defended, at)<<1 | bit(s.harried, at)<<2 | bit(s.outnumbered, at)<<3
}

// endangered returns the pieces that stand to be lost.
func (s *survey) endangered() board.Bitboard { return s.attacked&^s.defended | s.harried }

// dearest returns the highest kind, kings aside, among a set of pieces.
func dearest(p *board.Position, set board.Bitboard) int {
	return max(flag(set&p.All(board.Pawn) != 0), 2*flag(set&p.All(board.Knight) != 0),
		3*flag(set&p.All(board.Bishop) != 0), 4*flag(set&p.All(board.Rook) != 0), 5*flag(set&p.All(board.Queen) != 0))
}

// worth is the customary value of each kind, in pawns.
var worth = [8]int{board.Pawn: 1, board.Knight: 3, board.Bishop: 3, board.Rook: 5, board.Queen: 9, board.King: 99}

// Material returns the worth in pawns of the mover's pieces, less the other side's.
func Material(p *board.Position) int {
	own := p.Side(p.Turn())
	lead := func(set board.Bitboard) int { return (set & own).Count() - (set &^ own).Count() }
	minors := p.All(board.Knight) | p.All(board.Bishop) // of equal worth
	return lead(p.All(board.Pawn)) + worth[board.Knight]*lead(minors) +
		worth[board.Rook]*lead(p.All(board.Rook)) + worth[board.Queen]*lead(p.All(board.Queen))
}

// exchange returns what a side wins, at best, by starting captures on a square
// that holds a piece of the given worth. Pins are not considered.
func exchange(p *board.Position, side board.Color, at board.Square, prize int, occupied board.Bitboard) int {
	attackers := p.Attackers(at, occupied) & p.Side(side)
	for kind := board.Pawn; attackers != 0; kind++ {
		if cheapest := attackers & p.All(kind); cheapest != 0 {
			return max(0, prize-exchange(p, side.Other(), at, worth[kind], occupied^cheapest&-cheapest))
		}
	}
	return 0
}
