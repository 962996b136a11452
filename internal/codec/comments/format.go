package comments

import (
	"math/bits"

	"github.com/ccompress/ccompress/coder"
)

// A grid is the set of values that a field keeps to, such as whole seconds.
// Values are coded by their index in it. Grids are numbered from fine to coarse.
type grid uint8

const (
	thousandths grid = iota
	hundredths
	twoDigits // as cutechess writes times: 0.005, 0.13, 1.7, 12
	tenths
	wholes // and above it tens, hundreds and so on
	grids  = wholes + 7
)

// step returns the distance between the values of an even grid.
func (g grid) step() int64 {
	if g >= twoDigits {
		g--
	}
	return powersOfTen[g]
}

// index returns the index of value, or of its neighbour towards zero.
func (g grid) index(value int64) int64 {
	switch g {
	case wholes: // the common cases spare a division
		return value / one
	case hundredths:
		return value / 10
	case twoDigits:
		skipped := int64(0)
		for ; value >= 100 && skipped < 3*90; value /= 10 {
			skipped += 90
		}
		return skipped + value
	}
	return value / g.step()
}

func (g grid) value(index int64) int64 {
	if g != twoDigits {
		return index * g.step()
	}
	tens := max(0, min((index-10)/90, 3))
	return (index - 90*tens) * powersOfTen[tens]
}

func (g grid) holds(value int64) bool { return g.value(g.index(value)) == value }

// A gridSet has bit g set for grid g.
type gridSet uint16

const evenGrids = gridSet(1<<grids-1) &^ (1 << twoDigits)

// holding returns those of the grids that hold value.
func (s gridSet) holding(value int64) gridSet {
	for rest := s; rest != 0; rest &= rest - 1 {
		if g := grid(bits.TrailingZeros16(uint16(rest))); !g.holds(value) {
			s &^= 1 << g
		}
	}
	return s
}

func (s gridSet) coarsest() grid { return grid(bits.Len16(uint16(s)|1) - 1) }

// A format learns how the numbers of a field are written: their grid and style.
type format struct {
	allowed gridSet
	grid    grid

	// A coarser grid is taken up once it has held for a run of values.
	coarser       gridSet
	run, patience int
	last          int64

	// Styles may differ by size. A size not yet seen takes the latest style.
	styles [4]style
	known  [4]bool
	latest style
}

func newFormat(allowed gridSet, g grid, s style) format {
	return format{allowed: allowed, grid: g, latest: s, patience: 3}
}

func (f *format) styleFor(value int64) *style {
	size := 0
	for v := magnitude(value); v >= 100 && size < 3; v /= 10 {
		size++
	}
	if !f.known[size] {
		f.styles[size], f.known[size] = f.latest, true
	}
	return &f.styles[size]
}

// codeGrid comes before a number. It codes whether the number keeps to the
// format, and moves to a finer grid if need be.
func (m *Coder) codeGrid(c *coder.Coder, f *format, key uint64, v *field) (regular bool) {
	if regular = v.mate; !regular && !c.Decoding() {
		s := f.styleFor(v.value)
		regular = f.grid.holds(v.value) && s.fitted(v.value, v.spelling) == *s
	}
	if m.mix.Flag(c, kindRegular, regular, key+uint64(f.grid), uint64(f.patience)) {
		return true
	}
	g := f.grid
	if !g.holds(v.value) {
		g = f.allowed.holding(v.value).coarsest()
	}
	g = grid(m.mix.Symbol(c, kindGrid, uint32(g), 4, key+uint64(f.grid), uint64(f.grid)))
	if g != f.grid && f.allowed>>g&1 != 0 {
		f.grid, f.run, f.patience = g, 0, min(f.patience*3/2, 24)
	}
	return false
}

// codeStyle comes after a number, and returns how to write it.
func (m *Coder) codeStyle(c *coder.Coder, f *format, key uint64, v *field, regular bool) style {
	s := f.styleFor(v.value)
	if !regular {
		old := uint64(s.pack())
		*s = unpackStyle(m.mix.Symbol(c, kindStyle, s.fitted(v.value, v.spelling).pack(), styleBits, old, key+old))
		f.latest = *s
	}
	if v.value != f.last && v.value != 0 {
		f.coarsen(v.value)
	}
	return *s
}

func (f *format) coarsen(value int64) {
	if f.run == 0 {
		f.coarser = f.allowed &^ (2<<f.grid - 1)
	}
	f.last, f.coarser = value, f.coarser.holding(value)
	switch f.run++; {
	case f.coarser == 0:
		f.run = 0
	case f.run > f.patience:
		f.grid, f.run = f.coarser.coarsest(), 0
	}
}
