package comments

import "github.com/ccompress/ccompress/coder"

// A numberFormat learns how the numbers of a field are written: their grid and
// style.
type numberFormat struct {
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

func newNumberFormat(allowed gridSet, g grid, s style) numberFormat {
	return numberFormat{allowed: allowed, grid: g, latest: s, patience: 3}
}

func (f *numberFormat) styleFor(value int64) *style {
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
func (m *Coder) codeGrid(c *coder.Coder, f *numberFormat, key uint64, v *fieldValue) (regular bool) {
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
func (m *Coder) codeStyle(c *coder.Coder, f *numberFormat, key uint64, v *fieldValue, regular bool) style {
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

// coarsen moves to a coarser grid once one has held more than patience values
// in a row.
func (f *numberFormat) coarsen(value int64) {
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
