package policy

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/features"
	"github.com/ccompress/ccompress/internal/nn"
)

// The net looks closely at its best moves: at most maxLooks, and none less
// likely than the best by more than lookGap. These two set its speed.
var (
	MaxLooks       = 10
	LookGap  int32 = 5 << 8
)

// A closer look is told the move's place and gap after the first stage.
const (
	gaps         = 12
	standingRows = 6 * gaps
)

// Net scores moves in two stages. The first adds to a glance at each move what
// a wide layer makes of the position; the second plays out the best few.
type Net struct {
	Fast
	PositionRows []uint16
	Sums         [2 * TrunkWidth]int16
	Trunk        [TrunkWidth]uint8
	SquareRows   []uint16 // each move's arrival, then each piece's departure
	Departures   []uint16 // for each move, the index of its departure in SquareRows
	First        []int32  // the logits of the first stage
	Neighbors    []uint16
	Looks        []Tower
	Bases        []uint16 // for each look, the row from which Neighbors count

	podium        podium
	products      []int16
	final         []int32
	context, sums [TowerWidth]int16
}

// Score returns the moves' logits, which are valid until the next call.
func (n *Net) Score(w *Weights, p *board.Position, past *features.Past, moves []board.Move) []int32 {
	n.First = n.glance(w[NetGlance], p, past, moves)
	n.weighSquares(w, moves)
	n.final = append(n.final[:0], n.First...)
	n.lookCloser(w, moves)
	return n.final
}

func (n *Net) weighSquares(w *Weights, moves []board.Move) {
	n.PositionRows = n.View.Position(n.PositionRows[:0])
	clear(n.Sums[:])
	nn.AddRows(n.Sums[:], w[Position], n.PositionRows)
	nn.Pair(n.Trunk[:], n.Sums[:])

	rows, departures := resize(n.SquareRows, 2*len(moves)), resize(n.Departures, len(moves))
	last := len(moves) - 1
	for i, m := range moves {
		rows[i] = n.View.Arrival(m)
		departure := n.View.Departure(m)
		if i == 0 || departure != rows[last] {
			last++
		}
		rows[last], departures[i] = departure, uint16(last)
	}
	n.SquareRows, n.Departures, n.products = rows[:last+1], departures, resize(n.products, last+1)
	nn.DotRows(n.products, n.Trunk[:], w[Square], n.SquareRows, SquareShift)
	for i, departure := range departures {
		n.First[i] += int32(n.products[i]) + int32(n.products[departure])
	}
}

func (n *Net) lookCloser(w *Weights, moves []board.Move) {
	leaders := n.podium.pick(n.First, MaxLooks, LookGap)
	n.Looks, n.Bases = resize(n.Looks, len(leaders)), resize(n.Bases, len(leaders))
	n.Neighbors = n.View.Neighbors(n.Neighbors[:0])
	n.View.Prepare()
	nn.DotRows(n.context[:], n.Trunk[:], w[Context], Consecutive[:], ContextShift)

	for place, i := range leaders {
		look, m := &n.Looks[place], moves[i]
		gap := int(n.First[leaders[0]] - n.First[i])
		if place == 0 {
			gap = int(n.First[i] - n.First[leaders[min(1, len(leaders)-1)]])
		}
		standing := features.LookRows + min(place, 2+place/3, 5)*gaps + min((gap+127)>>7, gaps-1)
		look.Rows = n.View.Look(append(look.Rows[:0], uint16(standing)), m)
		look.Move, look.Class = int(i), n.View.Class(m)

		base := n.View.NeighborBase(m)
		n.Bases[place], n.sums = uint16(base), n.context
		nn.AddRows(n.sums[:], w[Neighbor][base*TowerWidth:], n.Neighbors)
		n.final[i] += look.run(w, LookInput, n.sums[:])
	}
}

// LookAt returns the last run's close look at a move, or nil if it took none.
func (n *Net) LookAt(move int) *Tower {
	for i := range n.Looks {
		if n.Looks[i].Move == move {
			return &n.Looks[i]
		}
	}
	return nil
}
