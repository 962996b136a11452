package turbo

import (
	"bytes"
	"slices"
)

// A template is the text from one move to the next, with its numbers as fields.
// A block's list of templates has the correction of the move before as each
// one's first byte. A game's lead, before its first move, has that form too.
type template struct {
	correction spelling
	fields     uint8 // a bit for each
	pieces     []piece
	room       int // that writing the move and the template needs
	// plain says that the game's parser finds no clock or eval but the fields.
	plain  bool
	result string // that ends it
}

// A piece is some text and the field after it. It is short and of fixed size,
// so that it is copied without a call.
type piece struct {
	text          [16]byte
	length, field uint8
}

func (t *template) has(field int) bool { return t.fields>>field&1 != 0 }

// compile returns the template for a string of the list, or nil if it is none.
func compile(source []byte) *template {
	if len(source) == 0 || spelling(source[0]) >= corrections {
		return nil
	}
	t := &template{correction: spelling(source[0]), room: maxSAN + len(source) + maxField*fieldEnd}
	source = source[1:]
	t.pieces = make([]piece, 0, len(source)/16+3)
	var next piece
	for i, c := range source {
		if c == noField || c >= fieldEnd {
			next.text[next.length] = c
			next.length++
		} else if t.has(int(c)) {
			return nil
		} else {
			next.field, t.fields = c, t.fields|1<<c
		}
		if next.field != noField || int(next.length) == len(next.text) || i == len(source)-1 {
			t.pieces, next = append(t.pieces, next), piece{}
		}
	}
	t.plain, t.result = isPlain(source), resultAtEnd(source)
	return t
}

func isPlain(source []byte) bool {
	commands := bytes.Count(source, []byte("%"))
	for _, command := range [...]string{"[%clk " + string(rune(clockField)) + "]", "[%eval " + string(rune(evalField)) + "]"} {
		commands -= bytes.Count(source, []byte(command))
	}
	inComment := false
	for i, c := range source {
		// A slash marks an engine's score, and an equals sign its other values.
		if inComment = c == '{' || inComment && c != '}'; inComment && (c == '=' || c == '/' && source[i-1] != scoreField) {
			return false
		}
	}
	return commands == 0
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

// A ply is a move and what follows it. A value counts only if the template has
// its field.
type ply struct {
	move
	template int32
	clock    int32 // tenths of a second
	eval     eval
	depth    int32
	seconds  int32 // four times its digits, plus its decimal places
}

// put writes the template with a ply's values, and returns its length.
func (t *template) put(dst []byte, p *ply, number uint32) (n int) {
	for i := range t.pieces {
		piece := &t.pieces[i]
		*(*[16]byte)(dst[n:]) = piece.text
		n += int(piece.length)
		switch piece.field {
		case noField:
		case numberField:
			n += putInt(dst[n:], number)
		case clockField:
			n += putClock(dst[n:], uint32(p.clock))
		case depthField:
			n += putInt(dst[n:], uint32(p.depth))
		case secondsField:
			n += putDecimal(dst[n:], uint32(p.seconds>>2), int(p.seconds&3))
		default:
			n += putEval(dst[n:], p.eval, piece.field)
		}
	}
	return n
}

// templates is a block's list of templates, each compiled when it is first used.
type templates struct {
	sources  *list
	compiled []*template
}

func (t *templates) reset(sources *list) {
	clear(t.compiled)
	t.sources, t.compiled = sources, t.compiled[:0]
}

// get returns a template by its number, or nil if there is none such.
func (t *templates) get(number int32) *template {
	if uint(number) >= uint(t.sources.len()) {
		return nil
	}
	if missing := t.sources.len() - len(t.compiled); missing > 0 {
		t.compiled = append(t.compiled, make([]*template, missing)...)
	}
	if t.compiled[number] == nil {
		t.compiled[number] = compile(t.sources.at(int(number)))
	}
	return t.compiled[number]
}

// appendMovetext appends a game's lead and plies, whose templates have been
// compiled. It stops early once dst is longer than limit. halfMove is twice the
// first move's number, plus one if it is Black's.
func (t *templates) appendMovetext(dst []byte, lead *template, plies []ply, halfMove uint32, limit int) []byte {
	n := len(dst)
	dst = slices.Grow(dst, lead.room)
	dst = dst[:cap(dst)]
	n += lead.put(dst[n:], &ply{}, halfMove/2)
	for i := 0; i < len(plies) && n <= limit; i++ {
		p := &plies[i]
		after := t.compiled[p.template]
		if len(dst)-n < after.room {
			dst = slices.Grow(dst[:n], after.room)
			dst = dst[:cap(dst)]
		}
		halfMove++
		n += p.putSAN((*[maxSAN]byte)(dst[n:]), after.correction)
		n += after.put(dst[n:], p, halfMove/2)
	}
	return dst[:n]
}
