package simd

// Old names.
var (
	NewHeading         = NewDirections
	LeapsUp, LeapsDown = KnightsUp, KnightsDown
)
