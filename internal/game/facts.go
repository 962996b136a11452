package game

import (
	"bytes"
	"cmp"
	"slices"
)

// Outcome returns the result that the Result tag gives, or else g.Result. An
// archive can tell the first without decoding the moves.
func (g *Game) Outcome() string { return cmp.Or(resultOfTag(g.Tag("Result")), g.Result) }

// HasStart reports whether Start is where the game began. It is not if the FEN
// tag holds no position of chess.
func (g *Game) HasStart() bool {
	return g.Err == nil || len(g.Moves) > 0 || (&Game{Tags: g.Tags}).SetUp()
}

// IsChess960 reports whether the game is Chess960 by its start or its Variant tag.
func (g *Game) IsChess960() bool {
	variant := bytes.ToLower(g.Tag("Variant"))
	return g.Start.Chess960() || slices.ContainsFunc(chess960Names, func(name string) bool {
		return bytes.Contains(variant, []byte(name))
	})
}

// chess960Names are parts of what Variant tags call it.
var chess960Names = []string{"960", "9lx", "fisch", "frc", "freestyle", "wild/fr"}
