package simd

// Directions are eight ways to shift a bitboard, one to a vector's lane: rotate
// left by Rotation, and clear what is outside Mask, as that has wrapped around
// an edge of the board.
type Directions struct{ Rotation, Mask [8]uint64 }

// A Step is a way to move, in files and ranks.
type Step struct{ Files, Ranks int }

// The steps of the pieces, in fours.
var (
	Straight    = [4]Step{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	Diagonal    = [4]Step{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}
	KnightsUp   = [4]Step{{2, 1}, {1, 2}, {-1, 2}, {-2, 1}}
	KnightsDown = [4]Step{{2, -1}, {1, -2}, {-1, -2}, {-2, -1}}
)

// NewDirections puts four steps in each half of the lanes.
func NewDirections(low, high [4]Step) (d Directions) {
	for lane, step := range append(low[:], high[:]...) {
		d.Rotation[lane] = uint64(step.Ranks*8+step.Files) % 64
		for to := range 64 {
			if uint(to%8-step.Files) < 8 && uint(to/8-step.Ranks) < 8 {
				d.Mask[lane] |= 1 << to
			}
		}
	}
	return d
}
