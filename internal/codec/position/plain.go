package position

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
)

// A tape writes or reads whole bits. As with a coder.Coder, each call takes the
// value to write and returns the value, so that a format is written down once.
type tape struct {
	bits    coder.Bits
	reading bool
	offset  int
}

func (t *tape) number(v, width int) int {
	if !t.reading {
		t.bits.Append(uint64(v), width)
		return v
	}
	t.offset += width
	return int(t.bits.Get(t.offset-width, width))
}

func (t *tape) flag(set bool) bool { return t.number(count(set), 1) == 1 }

// count returns 1 for true and 0 for false.
func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// A plain format is a way to code the squares, and the same for all the rest.
type plain func(*tape, *diagram)

var (
	mailbox plain = func(t *tape, d *diagram) { codeFixedWidth(t, d, 8) }
	nibbles plain = func(t *tape, d *diagram) { codeFixedWidth(t, d, 4) }

	bitboards plain = codeBitboards
	varlen    plain = codeVariableWidth
)

func (p plain) encode(d *diagram) []byte {
	var t tape
	p.code(&t, d)
	return t.bits.Bytes()
}

func (p plain) decode(blob []byte) *diagram {
	d := new(diagram)
	p.code(&tape{bits: *coder.NewBits(blob), reading: true}, d)
	return d
}

func (p plain) code(t *tape, d *diagram) {
	p(t, d)
	for _, w := range wings {
		codeRight(t, d, d.rooks(w))
	}
	d.turn = board.Color(t.number(int(d.turn), 1))
	if t.flag(d.enPassant != 0) {
		d.enPassant = 1 + t.number(d.enPassant-1, 3)
	}
}

// codeRight takes one bit, unless it must say which of several rooks may castle.
func codeRight(t *tape, d *diagram, rooks []board.Square) {
	var set board.Bitboard
	for _, s := range rooks {
		set |= s.Bit()
	}
	if !t.flag(d.castling&set != 0) {
		return
	}
	for i, s := range rooks {
		if i == len(rooks)-1 || t.flag(d.castling.Has(s)) {
			d.castling |= s.Bit()
			return
		}
	}
}

func codeFixedWidth(t *tape, d *diagram, width int) {
	for s, p := range d.squares {
		d.squares[s] = board.Piece(t.number(int(p), width))
	}
}

func codeBitboards(t *tape, d *diagram) {
	for _, p := range pieces[1:] {
		for s := range d.squares {
			if t.flag(d.squares[s] == p) {
				d.squares[s] = p
			}
		}
	}
}

func codeVariableWidth(t *tape, d *diagram) {
	for s, p := range d.squares {
		if !t.flag(p != board.NoPiece) {
			continue
		}
		kind := board.Pawn
		if t.flag(p.Kind() != board.Pawn) {
			kind = board.Knight + board.Kind(t.number(int(min(p.Kind(), board.Queen)-board.Knight), 2))
		}
		if kind == board.Queen && t.flag(p.Kind() == board.King) {
			kind = board.King
		}
		d.squares[s] = board.NewPiece(board.Color(t.number(int(p.Color()), 1)), kind)
	}
}
