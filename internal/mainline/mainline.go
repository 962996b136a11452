// Package mainline gives the tools a parsed game as the move codecs take it, so
// that they train on and measure what an archive codes.
package mainline

import (
	"slices"

	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/codec/tags"
	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/rank"
)

var results = map[string]moves.Result{"1-0": moves.WhiteWins, "0-1": moves.BlackWins, "1/2-1/2": moves.Draw}

// Of returns a game's main line, with what its tags tell before the moves. It
// shares no memory with g.
func Of(g *game.Game) *moves.Game {
	list := make([]tags.Tag, len(g.Tags))
	for i, tag := range g.Tags {
		list[i] = tags.Tag{Name: tag.Name, Value: tag.Value}
	}
	known := tags.Summarize(list)
	return &moves.Game{
		Start: g.Start, Moves: slices.Clone(g.Moves), Names: known.Names, Result: results[known.Result],
		Players: rank.Players{Ratings: known.Ratings, Base: max(known.Base, 0), Increment: known.Increment},
	}
}
