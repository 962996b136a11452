package cut

import (
	"slices"
	"strings"
	"testing"
)

func TestALongGameDoesNotJoinManyOthers(t *testing.T) {
	const short = "[Event \"?\"]\n\n1. e4 *\n\n"
	long := "[Event \"?\"]\n\n1. e4" + strings.Repeat("(", longGame) + " *\n\n"
	for before, want := range map[int][]int{manyGames - 1: {manyGames + 1}, manyGames: {manyGames, 2}} {
		var games []int
		cutter := NewCutter(1 << 20)
		for text := []byte(strings.Repeat(short, before) + long + short); len(text) > 0; {
			b := cutter.Cut(text)
			if games, text = append(games, len(b.Starts)), text[len(b.Text):]; b.EndsInGame {
				t.Errorf("after %d games, the long one is split", before)
			}
		}
		if !slices.Equal(games, want) {
			t.Errorf("after %d games: blocks of %v games, want %v", before, games, want)
		}
	}
}
