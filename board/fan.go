package board

// A fan is a group of moves: base + step*target for each of its targets.
// Listing fans first keeps the loops of unforeseeable length out of move
// generation, and lets vector instructions do without them.
type fan struct {
	targets    Bitboard
	base, step Move
}

const (
	// usualFans is enough for any position that a game can reach: the king's
	// two, fifteen other pieces, and four for pawns.
	usualFans = 21
	toStep    = 1 << 6
)

// fanFrom returns the moves of one piece.
func fanFrom(from Square, targets Bitboard) fan { return fan{targets, Move(from), toStep} }

// fanAlong returns moves that each come from so many squares before their target.
func fanAlong(shift int, targets Bitboard) fan { return fan{targets, Move(-shift), toStep + 1} }

// unfoldPlain appends the fans' moves.
func unfoldPlain(dst []Move, fans []fan) []Move {
	for _, f := range fans {
		for set := f.targets; set != 0; set &= set - 1 {
			dst = append(dst, f.base+f.step*Move(set.First()))
		}
	}
	return dst
}
