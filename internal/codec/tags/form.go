package tags

import (
	"bytes"
	"strconv"
	"strings"
)

// A form is the shape of a value: literal text with holes for numbers, dates,
// times and ids, and references to other facts of the game. As text, a part
// other than literal text is two bytes: its op and its argument.
type form []part

type part struct {
	op   op
	arg  byte
	text string // of opText
}

type op byte

const (
	opText      op = iota
	opByte         // a literal byte that would be read as an op
	opNumber       // padded with zeros to a width, or 0 for no padding
	opDate         // year, month and day, with a separator
	opTime         // hours, minutes and seconds, with a separator
	opID           // letters and digits, of a length
	opReference    // the reference with this code
	opArray        // a Chess960 back rank, with 'r' or 'R' for its rooks
	opRookFiles    // the last array's castling rights in Shredder style, with 'a' or 'A'
	ops
)

const (
	maxHoles  = 16
	maxDigits = 18
	maxID     = 64

	daysInMonth  = 31
	daysInYear   = 12 * daysInMonth
	secondsInDay = 24 * 60 * 60
)

// A filling is the content of one part of a form.
type filling struct {
	number int64
	text   []byte // of opID
}

// parseForm reads the text of a form.
func parseForm(text string) (f form, ok bool) {
	var literal []byte
	flush := func() {
		if len(literal) > 0 {
			f, literal = append(f, part{text: string(literal)}), literal[:0]
		}
	}
	for holes := 0; text != ""; {
		if !isOp(text[0]) {
			literal, text = append(literal, text[0]), text[1:]
			continue
		}
		if len(text) < 2 {
			return nil, false
		}
		next := part{op: op(text[0]), arg: text[1]}
		if text = text[2:]; next.op == opByte {
			literal = append(literal, next.arg)
			continue
		}
		if holes++; holes > maxHoles || !next.valid() {
			return nil, false
		}
		flush()
		f = append(f, next)
	}
	flush()
	return f, true
}

func isOp(b byte) bool { return op(b) > opText && op(b) < ops }

func (p part) valid() bool {
	switch p.op {
	case opNumber:
		return p.arg <= maxDigits
	case opID:
		return p.arg > 0 && p.arg <= maxID
	}
	return true
}

func (f form) has(o op) bool {
	for i := range f {
		if f[i].op == o {
			return true
		}
	}
	return false
}

// wordy reports whether a form's values are names that may recur, as opposed
// to numbers and links.
func (f form) wordy() bool {
	for _, p := range f {
		if strings.Contains(p.text, " ") {
			return !f.has(opTime)
		}
	}
	return !f.has(opNumber) && !f.has(opDate) && !f.has(opTime) && !f.has(opID)
}

// match appends the filling of each hole to fillings, if text has the form.
func (f form) match(fillings []filling, text []byte, refs *references) ([]filling, bool) {
	array := int64(0)
	for _, p := range f {
		var fill filling
		n, ok := 0, false
		switch p.op {
		case opText:
			n, ok = len(p.text), hasPrefix(text, p.text)
		case opNumber:
			fill.number, n, ok = readNumber(text, int(p.arg))
		case opDate:
			fill.number, n, ok = readDate(text, p.arg)
		case opTime:
			fill.number, n, ok = readTime(text, p.arg)
		case opID:
			n = span(text, isAlnum)
			fill.text, ok = text[:n], n == int(p.arg)
		case opReference:
			s, found := refs.resolve(p.arg)
			n, ok = len(s), found && hasPrefix(text, s)
		case opArray:
			array, ok = readArray(text, p.arg)
			fill.number, n = array, 8
		case opRookFiles:
			n, ok = 2, bytes.HasPrefix(text, appendRookFiles(nil, array, p.arg))
		}
		if !ok {
			return fillings, false
		}
		if text = text[n:]; p.op != opText {
			fillings = append(fillings, fill)
		}
	}
	return fillings, len(text) == 0
}

// render is the inverse of match. It fails if a reference is unknown or the
// text is too long.
func (f form) render(dst []byte, fillings []filling, refs *references) ([]byte, bool) {
	array := int64(0)
	for _, p := range f {
		if p.op == opText {
			dst = append(dst, p.text...)
			continue
		}
		n := fillings[0].number
		switch p.op {
		case opNumber:
			dst = appendPadded(dst, n, int(p.arg))
		case opDate:
			dst = appendPadded(dst, n/daysInYear, 4)
			dst = appendPadded(append(dst, p.arg), n%daysInYear/daysInMonth+1, 2)
			dst = appendPadded(append(dst, p.arg), n%daysInMonth+1, 2)
		case opTime:
			dst = appendPadded(dst, n/3600, 2)
			dst = appendPadded(append(dst, p.arg), n/60%60, 2)
			dst = appendPadded(append(dst, p.arg), n%60, 2)
		case opID:
			dst = append(dst, fillings[0].text...)
		case opReference:
			s, ok := refs.resolve(p.arg)
			if !ok {
				return dst, false
			}
			dst = append(dst, s...)
		case opArray:
			dst, array = appendArray(dst, n, p.arg), n
		case opRookFiles:
			dst = appendRookFiles(dst, array, p.arg)
		}
		fillings = fillings[1:]
	}
	return dst, len(dst) <= MaxValue
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// span returns how many bytes at the start of text are of a class.
func span(text []byte, class func(byte) bool) int {
	n := 0
	for n < len(text) && class(text[n]) {
		n++
	}
	return n
}

// readNumber reads a whole run of digits, of the given width or unpadded.
func readNumber(text []byte, width int) (number int64, n int, ok bool) {
	n = span(text, isDigit)
	if n == 0 || n > maxDigits || width > 0 && n != width || width == 0 && n > 1 && text[0] == '0' {
		return 0, 0, false
	}
	for _, b := range text[:n] {
		number = number*10 + int64(b-'0')
	}
	return number, n, true
}

// readTriple reads three numbers with separators: the last two have two digits.
func readTriple(text []byte, width int, separator byte) (a, b, c int64, ok bool) {
	if len(text) < width+6 || text[width] != separator || text[width+3] != separator {
		return 0, 0, 0, false
	}
	a, _, okA := readNumber(text, width)
	b, _, okB := readNumber(text[width+1:], 2)
	c, _, okC := readNumber(text[width+4:], 2)
	return a, b, c, okA && okB && okC
}

// readDate counts days as if all months were long, so that any typed date has
// a number.
func readDate(text []byte, separator byte) (days int64, n int, ok bool) {
	y, m, d, ok := readTriple(text, 4, separator)
	return y*daysInYear + (m-1)*daysInMonth + d - 1, 10, ok && m >= 1 && m <= 12 && d >= 1 && d <= daysInMonth
}

func readTime(text []byte, separator byte) (seconds int64, n int, ok bool) {
	h, m, s, ok := readTriple(text, 2, separator)
	return (h*60+m)*60 + s, 8, ok && h < 24 && m < 60 && s < 60
}

func appendPadded(dst []byte, number int64, width int) []byte {
	for limit := int64(10); width > 1; limit, width = limit*10, width-1 {
		if number < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, number, 10)
}
