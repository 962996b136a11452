package turbo

import (
	"encoding/binary"
	"strconv"

	"github.com/ccompress/ccompress/internal/codec/ints"
)

// A field is a number in a template, where it stands as one byte. Each has a
// function that cuts it from text and one that appends it. A cut takes only
// what is written back the same, and gives the length 0 for anything else.
const (
	noField      = iota
	numberField  // the next move's number
	clockField   // 0:02:59 or 0:02:59.5
	evalField    // 0.2, -1.25 or #-3, from White's side
	scoreField   // +0.20, 0.00 or -M5, from the mover's side
	depthField   // 12
	secondsField // 0.065 or 12
	fieldEnd
)

func isField(c byte) bool { return c-1 < fieldEnd-1 }

// A fieldSet has a bit for each field.
type fieldSet uint8

func (s fieldSet) has(field uint8) bool { return s>>(field&7)&1 != 0 }

const (
	evalFields   fieldSet = 1<<evalField | 1<<scoreField
	engineFields          = evalFields | 1<<depthField | 1<<secondsField
)

// maxField is the room that any field needs.
const maxField = 16

// cutDigits reads from least to most digits.
func cutDigits(text []byte, least, most int) (value, n int) {
	for ; n < len(text) && n < most && isDigit(text[n]); n++ {
		value = 10*value + int(text[n]-'0')
	}
	if n < least {
		return 0, 0
	}
	return value, n
}

// cutInt reads up to most digits without a needless zero before them.
func cutInt(text []byte, most int) (value, n int) {
	if hasPrefix(text, "0") {
		return 0, 1
	}
	return cutDigits(text, 1, most)
}

// cutDecimal reads a number with up to so many places, as an integer of all its digits.
func cutDecimal(text []byte, most int) (digits, places, n int) {
	if digits, n = cutInt(text, 4); n == 0 || !hasPrefix(text[n:], ".") {
		return digits, 0, n
	}
	fraction, places := cutDigits(text[n+1:], 1, most)
	return digits*powersOfTen[places] + fraction, places, n + places + min(places, 1)
}

var powersOfTen = [4]int{1, 10, 100, 1000}

const maxNumberDigits = 7 // of a move

func cutDepth(text []byte) (depth int32, n int) {
	value, n := cutInt(text, 3)
	return int32(value), n
}

func cutSeconds(text []byte) (seconds int32, n int) {
	digits, places, n := cutDecimal(text, 3)
	return int32(4*digits + places), n
}

var (
	smallInts  [1000]uint32 // the digits of each number, and in the top byte how many they are
	clockTexts [3600]uint64 // 0:mm:ss. for the seconds of an hour
)

func fillNumberTexts() {
	for i := range smallInts {
		var text [4]byte
		text[3] = byte(len(strconv.AppendInt(text[:0], int64(i), 10)))
		smallInts[i] = binary.LittleEndian.Uint32(text[:])
	}
	for i := range uint64(len(clockTexts)) {
		clockTexts[i] = binary.LittleEndian.Uint64([]byte("0:00:00.")) + i/600<<16 + i/60%10<<24 + i%60/10<<40 + i%10<<48
	}
}

// putInt writes a number in up to 10 bytes, and returns how many.
func putInt(dst []byte, value uint32) int {
	if value >= uint32(len(smallInts)) {
		return len(strconv.AppendUint(dst[:0], uint64(value), 10))
	}
	return putSmallInt((*[4]byte)(dst), value)
}

func putSmallInt(dst *[4]byte, value uint32) int {
	text := smallInts[value]
	binary.LittleEndian.PutUint32(dst[:], text)
	return int(text >> 24)
}

func putDecimal(dst []byte, digits uint32, places int) int {
	unit := uint32(powersOfTen[places&3])
	n := putInt(dst, digits/unit)
	if places == 0 {
		return n
	}
	putInt(dst[n:], unit+digits%unit)
	dst[n] = '.'
	return n + 1 + places
}

// cutTime reads :mm:ss as seconds.
func cutTime(text []byte) (seconds int, ok bool) {
	if len(text) < 6 || text[0] != ':' || text[3] != ':' {
		return 0, false
	}
	m10, m, s10, s := text[1]-'0', text[2]-'0', text[4]-'0', text[5]-'0'
	return 600*int(m10) + 60*int(m) + 10*int(s10) + int(s), m10 < 6 && m < 10 && s10 < 6 && s < 10
}

// maxClock bounds a clock's tenths of a second.
const maxClock = 10 * 36000

// cutClock reads a clock under ten hours, as tenths of a second.
func cutClock(text []byte) (tenths, n int) {
	if len(text) < 7 || !isDigit(text[0]) {
		return 0, 0
	}
	seconds, ok := cutTime(text[1:])
	if !ok {
		return 0, 0
	}
	tenths = 10 * (3600*int(text[0]-'0') + seconds)
	if len(text) > 8 && text[7] == '.' && text[8]-'1' < 9 {
		return tenths + int(text[8]-'0'), 9
	}
	return tenths, 7
}

func putClock(dst *[maxField]byte, tenths uint32) int {
	seconds, tenth := tenths/10, tenths%10
	dst[8] = '0' + byte(tenth)
	binary.LittleEndian.PutUint64(dst[:], clockTexts[seconds%3600]+uint64(seconds/3600))
	return 7 + 2*ints.FromBool(tenth != 0)
}

// An eval is twice its centipawns, or one more than twice the number of a mate.
type eval int32

// maxEval bounds an eval's size.
const maxEval = 1 << 21

func (e eval) isMate() bool { return e&1 != 0 }
func (e eval) value() int32 { return int32(e >> 1) }

// cutEval reads an evalField or a scoreField.
func cutEval(text []byte, field byte) (e eval, n int) {
	negative, mate := false, false
	for ; n < min(len(text), 2) && !isDigit(text[n]); n++ {
		negative, mate = negative || text[n] == '-', mate || text[n] == '#' || text[n] == 'M'
	}
	digits, places, length := cutDecimal(text[n:], 2)
	if !mate {
		digits *= powersOfTen[2-places]
	}
	if negative {
		digits = -digits
	}
	e = eval(2*digits + ints.FromBool(mate))
	var written [maxField]byte
	if n = putEval(written[:], e, field); length == 0 || !hasPrefix(text, string(written[:n])) {
		return 0, 0
	}
	return e, n
}

func putEval(dst []byte, e eval, field byte) (n int) {
	value, negative := uint32(ints.Abs(e.value())), ints.FromBool(e < 0)
	switch {
	case field == scoreField:
		dst[0] = '+' + 2*byte(negative)
		if n = ints.FromBool(value != 0); e.isMate() {
			dst[n] = 'M'
			n++
		}
	case e.isMate():
		dst[0], dst[1], n = '#', '-', 1+negative
	default:
		dst[0], n = '-', negative
	}
	if e.isMate() {
		return n + putInt(dst[n:], value)
	}
	n += putInt(dst[n:], value/100)
	dst[n], dst[n+1], dst[n+2] = '.', '0'+byte(value/10%10), '0'+byte(value%10)
	return n + 2 + (ints.FromBool(field == scoreField) | ints.FromBool(value%10 != 0))
}
