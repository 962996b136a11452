package turbo

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/turbo/rans"
)

// A Trainer counts moves, to make the embedded tables.
type Trainer struct {
	counts [moveContexts + targetContexts]rans.Counts
}

// Add counts a game's moves, up to any null move.
func (t *Trainer) Add(start *board.Position, moves []board.Move) {
	var p position
	p.setUp(start)
	for _, m := range moves {
		if m == board.NullMove {
			return
		}
		m = p.turned(m)
		code := p.describe(m)
		t.counts[code.context][code.symbol]++
		if code.symbol >= firstChoice {
			t.counts[code.targetContext][code.target]++
		}
		p.play(m)
	}
}

// Tables returns the contents of moves.bin.
func (t *Trainer) Tables() (stored []byte) {
	for context, counts := range t.counts {
		for symbol := range possibleSymbols(context) {
			counts[symbol]++
		}
		stored = counts.AppendTable(stored)
	}
	return stored
}

// possibleSymbols returns how many symbols a context's table must have.
func possibleSymbols(context int) int {
	if context < moveContexts {
		return moveSymbols
	}
	row, safe := (context-moveContexts)/(maxTargets+1), (context-moveContexts)%(maxTargets+1)
	most := [12]int{2, 2, 8, 8, 13, 4, 14, 4, 27, 8, 8, 8} // quiet moves and captures of each kind
	return max(most[row], safe)
}
