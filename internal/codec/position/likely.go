package position

import (
	_ "embed"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
)

// weights holds a signed byte for each index that survey.evidence can give. It
// is part of the packed format, and must never change.
//
//go:embed weights.bin
var weights string

// weightsPerBit is the scale of the weights: so many double a piece's chance.
const weightsPerBit = 8

// Chances, in 65536ths, that what the squares allow is so.
const (
	usualRight   coder.Prob = 65000 // for a king and a rook on their normal squares
	unusualRight coder.Prob = 500
	justLeapt    coder.Prob = 1200 // for a pawn that could be taken en passant
)

// codeLikely codes any position, and one like those of real games in few bits.
func codeLikely(c *coder.Coder, d *diagram) {
	var seen survey
	for step := range 64 {
		s := squareAt(step)
		odds, total := seen.odds(s)
		d.squares[s] = pieces[c.Weighted(number(d.squares[s]), odds[:], total)]
		seen.add(s, d.squares[s])
	}
	for _, w := range wings {
		codeLikelyRight(c, d, w)
	}
	d.turn = board.Color(c.Uniform(uint32(d.turn), 2))
	for file := range 8 {
		if d.hasJustLeapt(file) && d.pawnBeside(file) && c.Bit(d.enPassant == 1+file, justLeapt) {
			d.enPassant = 1 + file
			break
		}
	}
}

func codeLikelyRight(c *coder.Coder, d *diagram, w wing) {
	for _, s := range d.rooks(w) {
		chance := unusualRight
		if s.File()%7 == 0 && d.squares[board.NewSquare(4, s.Rank())] == board.NewPiece(w.color, board.King) {
			chance = usualRight
		}
		if c.Bit(d.castling.Has(s), chance) {
			d.castling |= s.Bit()
			return
		}
	}
}

// pawnBeside reports whether the mover has a pawn next to where a double step
// on a file ends.
func (d *diagram) pawnBeside(file int) bool {
	rank := d.squares[board.NewSquare(0, 4-int(d.turn)):][:8]
	return slices.Contains(rank[max(file-1, 0):min(file+2, 8)], board.NewPiece(d.turn, board.Pawn))
}

// odds returns how likely each of pieces is to stand on the next square.
func (v *survey) odds(s board.Square) (odds [len(pieces)]uint32, total uint32) {
	var logits [len(pieces)]int
	rows, cells := v.evidence(s)
	for _, row := range rows {
		w := weights[row:][:len(pieces)]
		for i := range logits {
			logits[i] += int(int8(w[i]))
		}
	}
	for i, cell := range cells {
		logits[i] += int(int8(weights[cell[0]])) + int(int8(weights[cell[1]]))
	}
	top := slices.Max(logits[:])
	for i, logit := range logits {
		odds[i] = 1 + coder.Decay((top-logit)*256/weightsPerBit)>>8
		total += odds[i]
	}
	return odds, total
}
