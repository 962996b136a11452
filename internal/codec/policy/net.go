package policy

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/nn"
)

// A Breadth picks the best moves: at most so many, and none whose logit is more
// than the gap below the first's. It trades bits for time.
type Breadth struct {
	moves int
	gap   int32
}

// How many moves the net looks at closely.
var (
	Narrow   = Breadth{7, 4 << 8}  // for the net codec
	Studious = Breadth{10, 5 << 8} // in training
	Wide     = Breadth{20, 8 << 8} // beside an engine, which is far slower anyway
)

// A closer look is told the move's place and gap after the first stage.
const (
	gaps         = 12
	standingRows = 6 * gaps
)

// Net scores moves in two stages. The first adds to a glance at each move what
// a wide layer makes of the position; the second plays out the best few.
type Net struct {
	View         features.View
	PositionRows []uint16
	Sums         [2 * TrunkWidth]int16
	Trunk        [TrunkWidth]uint8
	SquareRows   []uint16 // each move's arrival, then each piece's departure
	Departures   []uint16 // for each move, the index of its departure in SquareRows
	First        []int32  // the logits of the first stage
	Neighbors    []uint16
	Looks        []Tower
	Bases        []uint16 // for each look, the row from which Neighbors count

	podium   podium
	products []int16
	final    []int32
	context  [TowerWidth]int16
}

// Score returns the moves' logits, which are valid until the next call.
func (n *Net) Score(w *Weights, p *board.Position, past *features.Past, moves []board.Move, b Breadth) []int32 {
	n.View.Reset(p, past)
	n.PositionRows = n.View.Position(n.PositionRows[:0])
	nn.Prefetch(w[Position], n.PositionRows, 2*TrunkWidth)
	n.First = resize(n.First, len(moves))
	n.View.SumGlances(n.First, moves, (*[features.GlanceEntries]byte)(w[Glance]))
	n.weighSquares(w, moves)
	n.final = append(n.final[:0], n.First...)
	n.lookCloser(w, moves, b)
	return n.final
}

func (n *Net) weighSquares(w *Weights, moves []board.Move) {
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

func (n *Net) lookCloser(w *Weights, moves []board.Move, b Breadth) {
	leaders := n.podium.pick(n.First, b)
	n.Looks, n.Bases = resize(n.Looks, len(leaders)), resize(n.Bases, len(leaders))
	n.Neighbors = n.View.Neighbors(n.Neighbors[:0])
	n.View.Prepare()
	nn.DotRows(n.context[:], n.Trunk[:ContextWidth], w[Context], Consecutive[:], ContextShift)

	for place, i := range leaders {
		look, m := &n.Looks[place], moves[i]
		base := n.View.NeighborBase(m)
		nn.Prefetch(w[Neighbor][base*TowerWidth:], n.Neighbors, TowerWidth)
		gap := int(n.First[leaders[0]] - n.First[i])
		if place == 0 {
			gap = int(n.First[i] - n.First[leaders[min(1, len(leaders)-1)]])
		}
		standing := features.LookRows + min(place, 2+place/3, 5)*gaps + min((gap+127)>>7, gaps-1)
		look.Rows = n.View.Look(append(look.Rows[:0], uint16(standing)), m)
		look.Move, look.Class = int(i), n.View.Class(m)
		nn.Prefetch(w[LookInput], look.Rows, TowerWidth)
		n.Bases[place] = uint16(base)
	}
	for i, base := range n.Bases {
		look := &n.Looks[i]
		look.sums = n.context
		nn.AddRows(look.sums[:], w[Neighbor][int(base)*TowerWidth:], n.Neighbors)
	}
	runTowers(n.final, n.Looks, w, LookInput)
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
