//go:build purego || !amd64

package features

import "github.com/ccompress/ccompress/board"

func sumGlimpses(out []int32, moves []board.Move, s *scene, table *[GlimpseEntries]byte) {
	for i, m := range moves {
		g := s.glimpse(m)
		out[i] = Unit * (weight(table[g[0]]) + weight(table[g[1]]) + weight(table[g[2]]) + weight(table[g[3]]))
	}
}

func measurePieces(controls *[2]control, p *board.Position) { measurePiecesPlain(controls, p) }

func (out *chart) draw(a, b, c, d, e, f, g, h board.Bitboard) { out.drawPlain(a, b, c, d, e, f, g, h) }
