package moves

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/features"
)

// ending codes, before each move, whether the line stops. The logit is a rule
// of thumb, which serves a single game, plus corrections learned in the block.
// Each is by the result as the mover sees it.
type ending struct {
	byPly    [4][16]int32
	byLead   [4][9]int32
	byLast   [4][12]int32
	byMemory [3]int32
	passes   int32
}

// Players mostly resign on their own turn.
var stopLogit = [4]int{features.Unknown: -6 << 8, features.WhiteWins: -19 << 7, features.BlackWins: -6 << 8, features.Draw: -13 << 7}

// repeatLogit is by whether the game is repeating one that goes on, or ended, here.
var repeatLogit = [3]int{0, -3 << 8, 8 << 8}

func (e *ending) codeStop(c *coder.Coder, stops bool, p *board.Position, g *Game, memory *memory) bool {
	outcome := features.Outcome(g.Result).For(p.Turn())
	age := min(len(g.Plies)>>3, 15)
	lead := int(leadClass[min(max(features.Material(p), -6), 6)+6])
	logit := stopLogit[outcome] + (min(age, 8)-6)<<7
	if outcome == features.BlackWins {
		logit += (4 - lead) << 7
	}
	repeat := 0
	if memory != nil && memory.shared > 40<<8 {
		if memory.ended {
			repeat = 2
		} else if len(memory.tallies[0]) > 0 {
			repeat = 1
		}
	}
	byPly, byLead, byMemory := &e.byPly[outcome][age], &e.byLead[outcome][lead], &e.byMemory[repeat]
	byLast := &e.byLast[outcome][lastMoves(p, g)]
	chance := coder.Squash(logit + repeatLogit[repeat] + int((*byPly+*byLead+*byLast+*byMemory)>>12))
	stops = c.Bit(stops, chance)
	step := int32(missOf(stops, chance))
	*byPly, *byLead, *byLast, *byMemory = held(*byPly+step), held(*byLead+step), held(*byLast+step), held(*byMemory+step)
	return stops
}

var leadClass = [13]uint8{0, 1, 1, 1, 2, 3, 4, 5, 6, 7, 7, 7, 8}

func held(correction int32) int32 { return min(max(correction, -1<<24), 1<<24) }

// lastMoves sorts the last moves by whether they repeat, and by how they looked.
func lastMoves(p *board.Position, g *Game) int {
	n := len(g.Plies)
	switch {
	case n < 2:
		return 0
	case n >= 7 && p.QuietPlies() >= 7 && g.Moves[n-1] == g.Moves[n-5] && g.Moves[n-2] == g.Moves[n-6]:
		if g.Moves[n-3] == g.Moves[n-7] {
			return 1
		}
		return 2
	}
	return 3 + min(p.QuietPlies(), 2)*3 + features.Bucket(int(g.Plies[n-1].Doubt), 200, 600)
}

// codeNull tells a null move from the end, where the line has stopped.
func (e *ending) codeNull(c *coder.Coder, null bool, p *board.Position) bool {
	if p.InCheck() {
		return false
	}
	chance := coder.Squash(int(e.passes>>6) - 9<<8)
	null = c.Bit(null, chance)
	e.passes = held(e.passes + int32(missOf(null, chance)))
	return null
}
