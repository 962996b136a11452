package simd

// A Heading is eight ways to move all the squares of a bitboard, one to a
// vector's lane: rotate by Turn, and keep what lands in Keep, as the rest has
// left the board.
type Heading struct{ Turn, Keep [8]uint64 }

// A Step is a way to move, in files and ranks.
type Step struct{ Files, Ranks int }

// The steps of the pieces, in fours.
var (
	Straight  = [4]Step{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	Diagonal  = [4]Step{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}
	LeapsUp   = [4]Step{{2, 1}, {1, 2}, {-1, 2}, {-2, 1}}
	LeapsDown = [4]Step{{2, -1}, {1, -2}, {-1, -2}, {-2, -1}}
)

// NewHeading returns the heading with four steps in each half of its lanes.
func NewHeading(low, high [4]Step) (h Heading) {
	for lane, step := range append(low[:], high[:]...) {
		h.Turn[lane] = uint64(step.Ranks*8+step.Files) % 64
		for to := range 64 {
			if uint(to%8-step.Files) < 8 && uint(to/8-step.Ranks) < 8 {
				h.Keep[lane] |= 1 << to
			}
		}
	}
	return h
}
