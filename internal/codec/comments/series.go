package comments

import (
	"math/bits"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A series is the run of numbers in the holes with one key. Nothing is known
// of their meaning. Instead many guesses compete, and a number is coded as its
// difference from the guess that has lately been nearest.
type series struct {
	sides [2]track
}

// A track is one side's part of a series, as each side is an engine of its own.
type track struct {
	player   uint64
	format   format
	values   [2]int64 // latest first
	mean     int64
	residual int64
	lag      int64 // of the last product's duration behind its sibling
	count    int
	game     int            // of the latest value
	costs    [guesses]int16 // average bits of each guess's error, in 256ths
	best     int
}

// A sibling is an earlier number of the same move.
type sibling struct {
	key         uint64
	value, last int64 // last is the one before it on its track
	lastChange  int64
	millis      int64 // its value as a time
	residual    int64
}

const maxSeries = 1024 // further keys share a few

func (m *Coder) seriesOf(h *hole) *series {
	if h.series != nil {
		return h.series
	}
	key := h.key
	if m.series[key] == nil && len(m.series) >= maxSeries {
		key %= 16
	}
	if m.series[key] == nil {
		allowed := evenGrids
		if h.suffix == 's' {
			allowed |= 1 << twoDigits
		}
		t := track{format: newFormat(allowed, wholes, style{})}
		m.series[key] = &series{sides: [2]track{t, t}}
	}
	h.series = m.series[key]
	return h.series
}

// trackOf returns the mover's track, which follows a player who changes colour.
func (s *series) trackOf(side board.Color, names [2]uint64) (own, other *track) {
	own, other = &s.sides[side], &s.sides[side.Other()]
	if own.player != names[side] && other.player == names[side] {
		*own, *other = *other, *own
	}
	own.player = names[side]
	return own, other
}

// The guesses, in the order in which guess makes them.
const (
	pastGuesses    = 9
	factGuesses    = 15
	siblings       = 4 // how many of the latest are used
	siblingGuesses = 7 * siblings
	factors        = 3 // how many of the latest siblings are multiplied and divided
	pairs          = factors * (factors - 1)

	firstProduct = pastGuesses + factGuesses + siblingGuesses + pairs
	guesses      = firstProduct + pairs
)

// sibling returns the i-th latest.
func (mv *move) sibling(i int) sibling {
	if i >= len(mv.numbers) {
		return sibling{}
	}
	return mv.numbers[len(mv.numbers)-1-i]
}

// pair returns the two siblings of a quotient or product.
func (mv *move) pair(i int) (amount, time sibling) {
	a := i / (factors - 1)
	return mv.sibling(a), mv.sibling((a + 1 + i%(factors-1)) % factors)
}

func (m *Coder) guess(own, other *track, into *[guesses]int64) {
	last, step, theirs, theirStep := own.values[0], own.values[0]-own.values[1], other.values[0], other.values[0]-other.values[1]
	g := append(into[:0], last, 0, theirs, -theirs, own.mean, last+step, last+theirStep, last-theirStep, 2*theirs-last)
	g = m.appendFacts(g)
	for i := range siblings {
		s := m.move.sibling(i)
		change := s.value - s.last
		g = append(g, s.value, last+change, last+s.value, proportion(last, s.value, s.last))
		// A clock falls by the time spent and rises by a constant, whichever comes first.
		g = append(g, last+step-change, last+step-change/one, last+s.lastChange-change)
	}
	for i := range pairs {
		amount, time := m.move.pair(i)
		g = append(g, proportion(amount.value, one, time.millis))
	}
	for i := range pairs {
		rate, time := m.move.pair(i)
		g = append(g, proportion(rate.value, time.millis, one))
	}
}

// appendFacts adds what is known of the game, in the ways that programs print it.
func (m *Coder) appendFacts(g []int64) []int64 {
	var quiet, number int64
	var leads [board.King]int64
	if at := m.place.After; at != nil {
		quiet, number = int64(at.Position.QuietPlies()), int64(at.Position.MoveNumber())
		for kind := board.Pawn; kind < board.King; kind++ {
			leads[kind] = int64(lead(&at.Position, kind)) * one
		}
	}
	g = append(g, leads[board.Pawn:]...)
	g = append(g, quiet*one, (100-quiet)/2*one, number*one, m.lines.hitRate(m.move.side))
	spent, evals := m.move.spent, m.evals.scores
	return append(g, spent, spent*10, spent*one, m.clocks.players[m.move.side].left, evals[0].value, evals[1].value)
}

// proportion returns a*b/c, or 0 where that makes no sense.
func proportion(a, b, c int64) int64 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	if a <= 0 || b <= 0 || c <= 0 || high >= uint64(c) {
		return 0
	}
	quotient, _ := bits.Div64(high, low, uint64(c))
	return int64(min(quotient, maxValue))
}

// codeNumber codes a number of unknown meaning.
func (m *Coder) codeNumber(c *coder.Coder, h *hole, v *field) {
	own, other := m.seriesOf(h).trackOf(m.move.side, m.game.Names)
	var guessed [guesses]int64
	m.guess(own, other, &guessed)

	regular := m.codeGrid(c, &own.format, h.key, v)
	g := own.format.grid
	if own.best >= firstProduct && g == wholes {
		v.value = g.value(m.codeProduct(c, h.key, own, g.index(v.value)))
	} else {
		from := g.index(guessed[own.best])
		own.residual = m.codeResidual(c, h.key, own, other, from, g.index(v.value)-from)
		v.value = g.value(from + own.residual)
	}
	style := m.codeStyle(c, &own.format, h.key, v, regular)
	m.write(c, style, v.value)

	s := sibling{key: h.key, value: v.value, last: own.values[0], lastChange: own.values[0] - own.values[1], millis: v.value, residual: own.residual}
	if style.colons == 0 && g >= wholes && h.suffix != 's' {
		s.millis /= one
	}
	if len(m.move.numbers) == maxHoles {
		m.move.numbers = m.move.numbers[:0]
	}
	m.move.numbers = append(m.move.numbers, s)
	own.note(v.value, &guessed)
	own.game = m.games
}

// note scores the guesses. The best keeps its place until another beats it.
func (t *track) note(value int64, guessed *[guesses]int64) {
	t.count = min(t.count+1, 16)
	rate, step := int32(256/t.count), uint64(t.format.grid.step())
	floor := coder.Log2(step)
	for i, guess := range guessed {
		cost := int32(coder.Log2(2*magnitude(value-guess)+step) - floor)
		if i == 1 { // the number itself has no sign to code
			cost = max(cost-256, cost/2)
		}
		t.costs[i] += int16((cost - int32(t.costs[i])) * rate >> 8)
	}
	for i, cost := range t.costs {
		if cost < t.costs[t.best]-t.costs[t.best]/32 {
			t.best = i
		}
	}
	t.values = [2]int64{value, t.values[0]}
	t.mean += (value - t.mean) / int64(min(t.count, 4))
}

func (m *Coder) codeResidual(c *coder.Coder, key uint64, own, other *track, from, residual int64) int64 {
	size := func(v int64, perOctave int) uint64 { return uint64(signedScale(v, perOctave)) }
	g := own.format.grid
	key = mix.Hash(key, uint64(own.best), uint64(g))
	cost, last := uint64(own.costs[own.best]), g.index(own.values[0])
	if m.cheap {
		return m.mix.Int(c, kindResidual, residual, key+cost/256)
	}
	first, second := m.move.sibling(0), m.move.sibling(1)
	var event uint64
	if m.move.onMain {
		p := m.game.at(m.place.Ply - 1)
		event = uint64(min(p.doubt/192, 3)<<3) | uint64(btoi(p.captured != 0 || p.piece == board.Pawn))<<2 | m.lines.foreseen(m.move.side)
	}
	return m.mix.Int(c, kindResidual, residual,
		mix.Hash(key, cost/128),
		mix.Hash(cost/128, size(own.residual, 1), uint64(btoi(own.best == 1))),
		mix.Hash(key, own.player, event),
		mix.Hash(key, uint64(from)),
		mix.Hash(key, uint64(from), uint64(other.values[0]), size(int64(magnitude(second.value)), 2), event&4),
		mix.Hash(key, own.player, size(last, 2), size(own.residual, 1)),
		mix.Hash(key, size(first.residual, 2), size(own.residual, 1)),
		mix.Hash(key, size(other.residual, 1), size(g.index(other.values[0])-from, 2), event&7),
		mix.Hash(key, size(g.index(own.mean)-from, 3), cost/256),
		mix.Hash(key, own.player, size(first.value-first.last, 1), size(second.value-second.last, 1)/2),
		mix.Hash(key, uint64(btoi(own.game != m.games)), size(last, 1)),
	)
}

// codeProduct codes a count that is a rate times a duration. The duration that
// was printed is seldom quite the one that gave the rate, so it is corrected
// first. What then remains is the error of rounding the rate.
func (m *Coder) codeProduct(c *coder.Coder, key uint64, own *track, count int64) int64 {
	r, time := m.move.pair(own.best - firstProduct)
	rate := r.value / one
	millis := proportion(count+rate/(2*one), one, rate)
	lag := m.mix.Int(c, kindDuration, time.millis-millis,
		mix.Hash(key, uint64(signedScale(own.lag, 1))),
		mix.Hash(key, own.player),
		mix.Hash(key, own.player, uint64(own.lag)),
		mix.Hash(key, own.player, uint64(scale(time.millis, 2))),
		mix.Hash(key, own.player, uint64(signedScale(own.lag, 1)), uint64(scale(time.millis, 1))/2),
	)
	millis = time.millis - lag
	from, span := proportion(rate, millis, one), uint64(scale(millis, 4))
	rest := m.mix.Int(c, kindRemainder, count-from,
		mix.Hash(key, span/2, uint64(scale(own.residual, 1))/4),
		mix.Hash(key, own.player, span),
		mix.Hash(key, own.player, uint64(scale(rate, 2))),
		mix.Hash(key, own.player, span/4, uint64(signedScale(lag, 1))/2),
		mix.Hash(key, uint64(millis/one), uint64(btoi(rate%one == 0))),
	)
	own.lag, own.residual = lag, rest
	return from + rest
}
