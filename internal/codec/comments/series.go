package comments

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A series is the run of numbers in the fields with one key. Nothing is known
// of their meaning. Instead many predictors compete, and a number is coded as
// its residual from the one whose recent errors are least.
type series struct {
	sides [2]track
}

// A track is one side's part of a series, as each side is an engine of its own.
type track struct {
	player   uint64
	format   numberFormat
	values   [2]int64 // latest first
	mean     int64
	residual int64
	lag      int64 // of the last product's duration behind its sibling
	count    int
	game     int               // of the latest value
	costs    [predictors]int16 // moving averages of each predictor's error, in 256ths of a bit
	best     int
}

const maxSeries = 1024 // further keys share a few

func (m *Coder) seriesOf(h *field) *series {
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
		t := track{format: newNumberFormat(allowed, wholes, style{})}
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

// codeNumber codes a number of unknown meaning.
func (m *Coder) codeNumber(c *coder.Coder, h *field, v *fieldValue) {
	own, other := m.seriesOf(h).trackOf(m.move.side, m.game.Names)
	var predictions [predictors]int64
	m.predict(own, other, &predictions)

	regular := m.codeGrid(c, &own.format, h.key, v)
	g := own.format.grid
	if own.best >= firstProduct && g == wholes {
		v.value = g.value(m.codeProduct(c, h.key, own, g.index(v.value)))
	} else {
		from := g.index(predictions[own.best])
		own.residual = m.codeResidual(c, h.key, own, other, from, g.index(v.value)-from)
		v.value = g.value(from + own.residual)
	}
	style := m.codeStyle(c, &own.format, h.key, v, regular)
	m.write(c, style, v.value)

	s := sibling{key: h.key, value: v.value, last: own.values[0], lastChange: own.values[0] - own.values[1], millis: v.value, residual: own.residual}
	if style.colons == 0 && g >= wholes && h.suffix != 's' {
		s.millis /= one
	}
	if len(m.move.numbers) == maxFields {
		m.move.numbers = m.move.numbers[:0]
	}
	m.move.numbers = append(m.move.numbers, s)
	own.update(v.value, &predictions)
	own.game = m.games
}

// update adds a value, and scores the predictions of it. The best predictor
// keeps its place until another clearly beats it.
func (t *track) update(value int64, predictions *[predictors]int64) {
	t.count = min(t.count+1, 16)
	rate, step := int32(256/t.count), uint64(t.format.grid.step())
	floor := coder.Log2(step)
	for i, prediction := range predictions {
		cost := int32(coder.Log2(2*magnitude(value-prediction)+step) - floor)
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

// codeResidual codes a number's difference from its prediction, in steps of its
// grid.
func (m *Coder) codeResidual(c *coder.Coder, key uint64, own, other *track, from, residual int64) int64 {
	size := func(v int64, perOctave int) uint64 { return uint64(signedLogBucket(v, perOctave)) }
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
		event = uint64(min(p.entropy/192, 3)<<3) | mix.Bool(p.captured != 0 || p.piece == board.Pawn)<<2 | m.lines.ponderHits(m.move.side)
	}
	return m.mix.Int(c, kindResidual, residual,
		mix.Hash(key, cost/128),
		mix.Hash(cost/128, size(own.residual, 1), mix.Bool(own.best == 1)),
		mix.Hash(key, own.player, event),
		mix.Hash(key, uint64(from)),
		mix.Hash(key, uint64(from), uint64(other.values[0]), size(int64(magnitude(second.value)), 2), event&4),
		mix.Hash(key, own.player, size(last, 2), size(own.residual, 1)),
		mix.Hash(key, size(first.residual, 2), size(own.residual, 1)),
		mix.Hash(key, size(other.residual, 1), size(g.index(other.values[0])-from, 2), event&7),
		mix.Hash(key, size(g.index(own.mean)-from, 3), cost/256),
		mix.Hash(key, own.player, size(first.value-first.last, 1), size(second.value-second.last, 1)/2),
		mix.Hash(key, mix.Bool(own.game != m.games), size(last, 1)),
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
		mix.Hash(key, uint64(signedLogBucket(own.lag, 1))),
		mix.Hash(key, own.player),
		mix.Hash(key, own.player, uint64(own.lag)),
		mix.Hash(key, own.player, uint64(logBucket(time.millis, 2))),
		mix.Hash(key, own.player, uint64(signedLogBucket(own.lag, 1)), uint64(logBucket(time.millis, 1))/2),
	)
	millis = time.millis - lag
	from, span := proportion(rate, millis, one), uint64(logBucket(millis, 4))
	rest := m.mix.Int(c, kindRemainder, count-from,
		mix.Hash(key, span/2, uint64(logBucket(own.residual, 1))/4),
		mix.Hash(key, own.player, span),
		mix.Hash(key, own.player, uint64(logBucket(rate, 2))),
		mix.Hash(key, own.player, span/4, uint64(signedLogBucket(lag, 1))/2),
		mix.Hash(key, uint64(millis/one), mix.Bool(rate%one == 0)),
	)
	own.lag, own.residual = lag, rest
	return from + rest
}
