package block

// A Part is a share of a payload.
type Part int

// The parts, which add up to the payload.
const (
	MovesPart      Part = iota // main lines, with their lengths
	VariationsPart             // the moves of variations
	TagsPart
	CommentsPart
	LayoutPart // spacing, wrapping, spelling, glyphs, and where comments and variations are
	TextPart   // what is not chess, or was not understood
	NumParts
)

// String returns the name of a part in reports.
func (p Part) String() string {
	return [NumParts]string{"moves", "variations", "tags", "comments", "layout", "text"}[p]
}

// A Reason is why some of a game's moves were kept as text.
type Reason int

// The reasons. A game counts under one at most.
const (
	IllegalMove Reason = iota
	AmbiguousMove
	UnreadableMove
	BadVariation // one of the above, but not in the main line
	BadSetUp
	OtherRules
	SplitGame   // it is larger than a block
	StoredBlock // its block was not modelled
	NumReasons
)

// String returns the name of a reason in reports.
func (r Reason) String() string {
	return [NumReasons]string{
		"illegal_move", "ambiguous_move", "unreadable_move", "bad_variation",
		"bad_setup", "other_rules", "larger_than_block", "stored_block",
	}[r]
}

// Stats tells what was found in some blocks, and what it cost.
type Stats struct {
	Games          int64
	Plies          int64             // of main lines, coded as moves; null moves are not counted
	VariationPlies int64             // likewise, of variations
	MoveBits       float64           // the choice of the main lines' moves
	Parts          [NumParts]float64 // in bytes
	Fallbacks      [NumReasons]int64 // in games
}

// Add adds the figures of other blocks.
func (s *Stats) Add(other Stats) {
	s.Games += other.Games
	s.Plies += other.Plies
	s.VariationPlies += other.VariationPlies
	s.MoveBits += other.MoveBits
	for i, size := range other.Parts {
		s.Parts[i] += size
	}
	for i, games := range other.Fallbacks {
		s.Fallbacks[i] += games
	}
}
