package position

import "github.com/ccompress/ccompress/board"

// squareAt gives the order of the squares: whole ranks, from both ends of the
// board inwards, as the home ranks say the most about the rest.
func squareAt(step int) board.Square {
	return board.NewSquare(step%8, [8]int{0, 7, 1, 6, 2, 5, 3, 4}[step/8])
}

// A survey is what the squares so far have shown.
type survey struct {
	numbers   [10][10]int // of the pieces, by rank and file, with an empty border
	counts    [len(pieces)]int
	bishops   [len(pieces)][2]int // by the colour of their squares
	pawnFiles [10]int             // a bit for each side that has a pawn there
	kingWings int                 // two bits for each king
	occupied  int
	lead      int // White's, in pawns
}

func (v *survey) add(s board.Square, p board.Piece) {
	if p == board.NoPiece {
		return
	}
	v.numbers[1+s.Rank()][1+s.File()] = number(p)
	v.counts[number(p)]++
	v.occupied++
	v.lead += [8]int{0, 1, 3, 3, 5, 9}[p.Kind()] * (1 - 2*int(p.Color()))
	switch p.Kind() {
	case board.Pawn:
		v.pawnFiles[1+s.File()] |= 1 << p.Color()
	case board.Bishop:
		v.bishops[number(p)][shade(s)]++
	case board.King:
		v.kingWings |= [8]int{1, 1, 1, 2, 2, 3, 3, 3}[s.File()] << (2 * p.Color())
	}
}

func shade(s board.Square) int { return (s.File() + s.Rank()) % 2 }

const rowsPerSquare = 9

// evidence returns the weights that bear on what stands on the next square: rows,
// which hold one for each of pieces, and for each of pieces two of its own.
func (v *survey) evidence(s board.Square) (rows [rowsPerSquare]int, cells [len(pieces)][2]int) {
	square, rank, file := int(s), s.Rank(), s.File()
	behind := v.numbers[rank+2*(rank/4)][file:] // three squares, one rank nearer the edge
	var t tables
	for i, neighbour := range [...]int{v.numbers[1+rank][file], behind[0], behind[1], behind[2]} {
		rows[i] = t.row(square*len(pieces)+neighbour, 64*len(pieces))
	}
	rows[4] = t.row(square*16+v.pawnFiles[file]*4+v.pawnFiles[1+file], 64*16)
	rows[5] = t.row(square*16+v.kingWings, 64*16)
	rows[6] = t.row(square*16+min(v.occupied/2, 15), 64*16)
	rows[7] = t.row(square/4*19+min(max(v.lead, -9), 9)+9, 16*19)
	rows[8] = t.row(square*len(pieces)+v.numbers[8-rank][1+file], 64*len(pieces))

	bySquare, byRank := t.row(square*9, 64*9), t.row(rank*81, 8*81)
	for i, p := range pieces {
		own, rival := min(v.counts[i], 8), min(v.counts[rivals[i]], 8)
		cells[i][1] = byRank + (own*9+rival)*len(pieces) + i
		if p.Kind() == board.Bishop {
			own = min(v.bishops[i][shade(s)], 2)*3 + min(v.bishops[i][1-shade(s)], 2)
		}
		cells[i][0] = bySquare + own*len(pieces) + i
	}
	return rows, cells
}

// rivals gives for each of pieces the number of its like of the other colour.
var rivals = [len(pieces)]int{0, 7, 8, 9, 10, 11, 12, 1, 2, 3, 4, 5, 6}

// tables lays out one table of weights after another. It counts their rows.
type tables int

// row returns where row i of the next table begins, which has n rows.
func (t *tables) row(i, n int) int {
	start := int(*t) + i
	*t += tables(n)
	return start * len(pieces)
}

// weightCount is the size of all the tables that evidence lays out.
const weightCount = (5*64*len(pieces) + 3*64*16 + 16*19 + 64*9 + 8*81) * len(pieces)
