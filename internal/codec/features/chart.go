package features

import (
	"encoding/binary"

	"github.com/ccompress/ccompress/board"
)

// A chart holds eight facts about each square, one to a bit.
type chart [64]uint8

// drawPlain fills the chart from eight sets, by transposing their bits and then
// their bytes. That is far cheaper than testing each set for each move, as long
// as the sets stay in registers.
func (out *chart) drawPlain(a, b, c, d, e, f, g, h board.Bitboard) {
	a, b = swap(a, b, 1, 0x5555555555555555)
	c, d = swap(c, d, 1, 0x5555555555555555)
	e, f = swap(e, f, 1, 0x5555555555555555)
	g, h = swap(g, h, 1, 0x5555555555555555)
	a, c = swap(a, c, 2, 0x3333333333333333)
	b, d = swap(b, d, 2, 0x3333333333333333)
	e, g = swap(e, g, 2, 0x3333333333333333)
	f, h = swap(f, h, 2, 0x3333333333333333)
	a, e = swap(a, e, 4, 0x0f0f0f0f0f0f0f0f)
	b, f = swap(b, f, 4, 0x0f0f0f0f0f0f0f0f)
	c, g = swap(c, g, 4, 0x0f0f0f0f0f0f0f0f)
	d, h = swap(d, h, 4, 0x0f0f0f0f0f0f0f0f)

	a, b = swap(a, b, 8, 0x00ff00ff00ff00ff)
	c, d = swap(c, d, 8, 0x00ff00ff00ff00ff)
	e, f = swap(e, f, 8, 0x00ff00ff00ff00ff)
	g, h = swap(g, h, 8, 0x00ff00ff00ff00ff)
	a, c = swap(a, c, 16, 0x0000ffff0000ffff)
	b, d = swap(b, d, 16, 0x0000ffff0000ffff)
	e, g = swap(e, g, 16, 0x0000ffff0000ffff)
	f, h = swap(f, h, 16, 0x0000ffff0000ffff)
	a, e = swap(a, e, 32, 0x00000000ffffffff)
	b, f = swap(b, f, 32, 0x00000000ffffffff)
	c, g = swap(c, g, 32, 0x00000000ffffffff)
	d, h = swap(d, h, 32, 0x00000000ffffffff)
	for rank, facts := range [8]board.Bitboard{a, b, c, d, e, f, g, h} {
		binary.LittleEndian.PutUint64(out[8*rank:], uint64(facts))
	}
}

// swap exchanges the bits of b under the mask with those of a that lie a shift higher.
func swap(a, b board.Bitboard, shift uint, mask board.Bitboard) (_, _ board.Bitboard) {
	difference := (a>>shift ^ b) & mask
	return a ^ difference<<shift, b ^ difference
}
