package block

import (
	"strings"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/codec/tags"
	"github.com/ccompress/ccompress/rank"
)

// startOf returns the position that a FEN tag sets up, or the normal one if
// there is no such tag or its position cannot be played on.
func startOf(head *tags.Summary) (board.Position, error) {
	if head.FEN == "" {
		return board.Start(), nil
	}
	start, err := board.ParseFEN(head.FEN)
	if err != nil {
		return board.Start(), err
	}
	return start, nil
}

// hasOtherRules reports whether a Variant tag names a game that is not chess or Chess960.
func hasOtherRules(head *tags.Summary) bool {
	variant := strings.ToLower(head.Variant)
	for _, part := range []string{"standard", "normal", "classical", "position", "960", "fisch"} {
		if strings.Contains(variant, part) {
			return false
		}
	}
	return variant != "" && variant != "chess"
}

var results = map[string]moves.Result{"1-0": moves.WhiteWins, "0-1": moves.BlackWins, "1/2-1/2": moves.Draw}

// newMainLine returns what the move codec knows of a game before its moves.
func newMainLine(head *tags.Summary, start board.Position) moves.Game {
	return moves.Game{
		Start: start, Names: head.Names, Result: results[head.Result],
		Players: rank.Players{Ratings: head.Ratings, Base: max(head.Base, 0), Increment: head.Increment},
	}
}
