package turbo

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// A template is the text from one move to the next, with its numbers as fields.
// Its source, in the block's list, begins with the correction of the move before.
// A game's lead, before its first move, has that form too.
type template struct {
	pieces     []piece
	room       int // that writing the move and the template needs; 0 until compiled
	correction move
	fields     fieldSet
}

// A piece is some text and the field after it. The text is of fixed size, so
// that it is copied without a call. Longer text is a field, from start to end
// of the sources.
type piece struct {
	text          [pieceText]byte
	length, field uint8
	start, end    int32
}

const (
	pieceText = 16
	pieceRoom = 32 + maxField
	longText  = fieldEnd
)

// templates is a block's list of templates, each compiled when it is first used.
type templates struct {
	sources  *list
	compiled []template
	pieces   []piece
}

func (t *templates) reset(sources *list) {
	t.sources, t.compiled, t.pieces = sources, t.compiled[:0], t.pieces[:0]
}

// get returns a template by its number, or nil if there is none such.
func (t *templates) get(number int32) *template {
	if uint(number) < uint(len(t.compiled)) && t.compiled[number].room > 0 {
		return &t.compiled[number]
	}
	return t.compile(int(number))
}

func (t *templates) compile(number int) *template {
	if uint(number) >= uint(t.sources.len()) {
		return nil
	}
	text, at := t.sources.text[:t.sources.ends[number]], t.sources.start(number)
	if at == len(text) || text[at] >= corrections {
		return nil
	}
	c := template{correction: move(text[at]) << spellingShift, room: len(text) - at + fieldEnd*maxField + pieceRoom}
	before := len(t.pieces)
	for at++; at < len(text); at++ {
		var p piece
		start := at
		for at < len(text) && !isField(text[at]) {
			at++
		}
		if at-start > pieceText {
			t.pieces = append(t.pieces, piece{field: longText, start: int32(start), end: int32(at)})
		} else {
			p.length = uint8(copy(p.text[:], text[start:at]))
		}
		if at < len(text) {
			if p.field = text[at]; c.fields.has(p.field) {
				t.pieces = t.pieces[:before]
				return nil
			}
			c.fields |= 1 << p.field
		}
		t.pieces = append(t.pieces, p)
	}
	c.pieces = t.pieces[before:]
	if missing := number + 1 - len(t.compiled); missing > 0 {
		t.compiled = append(t.compiled, make([]template, missing)...)
	}
	t.compiled[number] = c
	return &t.compiled[number]
}

var results = [...]string{"1-0", "0-1", "1/2-1/2", "*"}

func resultAtEnd(text []byte) string {
	text = bytes.TrimRight(text, " \r\n")
	for _, result := range results {
		if bytes.HasSuffix(text, []byte(result)) {
			return result
		}
	}
	return ""
}

// A ply is what follows a move. A value counts only if the template has its field.
type ply struct {
	template int32
	fields   fieldSet // the template's
	clock    int32    // tenths of a second
	eval     eval
	depth    int32
	seconds  int32 // four times its digits, plus its decimal places
}

// appendMovetext appends a game's lead, which is plies[0], and each move with the
// next ply. Their templates have been compiled. It stops early once dst is longer
// than limit. halfMove is twice the first move's number, plus one if it is Black's.
func (t *templates) appendMovetext(dst []byte, moves []move, plies []ply, halfMove, limit int) []byte {
	n := len(dst)
	dst = dst[:cap(dst)]
	for i := range plies {
		p := &plies[i]
		after := &t.compiled[p.template]
		if n+after.room > min(len(dst), limit) {
			if n > limit {
				break
			}
			dst = slices.Grow(dst[:n], after.room)
			dst = dst[:cap(dst)]
		}
		if i > 0 {
			m := moves[i-1] ^ after.correction
			text, length := m.san()
			if m.promotes() {
				text, length = m.withPromotion(text, length)
			}
			binary.LittleEndian.PutUint64(dst[n:n+8], text)
			n += length
		}
		number := uint32(halfMove+i) / 2
		for j := range after.pieces {
			piece, room := &after.pieces[j], (*[pieceRoom]byte)(dst[n:n+pieceRoom])
			*(*[pieceText]byte)(room[:]) = piece.text
			n += int(piece.length)
			switch field := (*[maxField]byte)(room[piece.length&31:]); {
			case piece.field == noField:
			case piece.field == numberField && number < uint32(len(smallInts)):
				n += putSmallInt((*[4]byte)(field[:]), number)
			case piece.field == clockField:
				n += putClock(field, uint32(p.clock))
			default:
				n += t.putRare(dst[n:], piece, p, number)
			}
		}
	}
	return dst[:n]
}

// putRare writes the fields that most games lack.
func (t *templates) putRare(dst []byte, piece *piece, p *ply, number uint32) int {
	switch piece.field {
	case numberField:
		return putInt(dst, number)
	case longText:
		return copy(dst, t.sources.text[piece.start:piece.end])
	case depthField:
		return putInt(dst, uint32(p.depth))
	case secondsField:
		return putDecimal(dst, uint32(p.seconds>>2), int(p.seconds&3))
	}
	return putEval(dst, p.eval, piece.field)
}

// match reads text as a template, and sets the values of p. It returns the
// length read, or 0 if the text is another.
func (t *templates) match(text []byte, after *template, p *ply, number int) (n int) {
	for i := range after.pieces {
		piece := &after.pieces[i]
		if len(text)-n < pieceRoom || !piece.begins((*[pieceText]byte)(text[n:])) {
			return 0
		}
		n += int(piece.length)
		var value, length int
		switch piece.field {
		case noField:
			continue
		case numberField:
			if value, length = cutInt(text[n:], maxNumberDigits); value != number {
				return 0
			}
		case clockField:
			value, length = cutClock(text[n:])
			p.clock = int32(value)
		case evalField, scoreField:
			p.eval, length = cutEval(text[n:], piece.field)
		case depthField:
			p.depth, length = cutDepth(text[n:])
		case secondsField:
			p.seconds, length = cutSeconds(text[n:])
		}
		if length == 0 {
			return 0
		}
		n += length
	}
	return n
}

func (p *piece) begins(text *[pieceText]byte) bool {
	low := binary.LittleEndian.Uint64(text[:]) ^ binary.LittleEndian.Uint64(p.text[:])
	high := binary.LittleEndian.Uint64(text[8:]) ^ binary.LittleEndian.Uint64(p.text[8:])
	n := 8 * uint(p.length)
	return low&(1<<n-1)|high<<(128-n) == 0
}
