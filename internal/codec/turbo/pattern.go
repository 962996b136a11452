package turbo

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"
)

// A pattern is a tag's value with one of these bytes in the place of a number.
const (
	decimalNumber = 1 + iota // 1500
	timeNumber               // 23:59:59
	preciseNumber            // 23:59:59.999
	base36Number             // a game's id: eight digits and small letters
	base62Number             // with capitals too
	numberEnd
)

const (
	idDigits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	idLength = 8
	// maxNumber bounds a pattern's number.
	maxNumber = 1 << 50
)

// numberPlace returns where a pattern's number stands, or -1.
func numberPlace(pattern []byte) int {
	for i, c := range pattern {
		if c-1 < numberEnd-1 {
			return i
		}
	}
	return -1
}

// appendPattern appends the pattern of a value for which numberPlace is -1, and
// returns its number: its id, its first time of day, or its last digits.
func appendPattern(dst, value []byte) (pattern []byte, number int64) {
	replace := func(start, end int, kind byte) []byte {
		return append(append(append(dst, value[:start]...), kind), value[end:]...)
	}
	if start := len(value) - idLength; start == 0 || start > 0 && value[start-1] == '/' {
		if number, kind := parseID(value[start:]); kind != 0 {
			return replace(start, len(value), kind), number
		}
	}
	if colon := bytes.IndexByte(value, ':'); colon >= 2 {
		hours, n := cutDigits(value[colon-2:], 2, 2)
		if seconds, ok := cutTime(value[colon:]); ok && n > 0 {
			number, end := int64(3600*hours+seconds), colon+6
			if fraction, n := cutDigits(value[min(end+1, len(value)):], 3, 3); n > 0 && value[end] == '.' {
				return replace(colon-2, end+4, preciseNumber), 1000*number + int64(fraction)
			}
			return replace(colon-2, end, timeNumber), number
		}
	}
	end := len(value)
	for end > 0 && !isDigit(value[end-1]) {
		end--
	}
	if end == 0 {
		return append(dst, value...), 0
	}
	const maxDigits = 15
	start := end - 1
	for i, unit := start, int64(1); i >= max(0, end-maxDigits) && isDigit(value[i]); i, unit = i-1, 10*unit {
		if value[i] != '0' {
			start, number = i, number+unit*int64(value[i]-'0')
		}
	}
	return replace(start, end, decimalNumber), number
}

// parseID gives the kind 0 for what is no id, or only digits.
func parseID(id []byte) (number int64, kind byte) {
	var base36, base62 int64
	most := 0
	for _, c := range id {
		digit := strings.IndexByte(idDigits, c)
		if digit < 0 {
			return 0, 0
		}
		base36, base62, most = 36*base36+int64(digit), 62*base62+int64(digit), max(most, digit)
	}
	switch {
	case most < 10:
		return 0, 0
	case most < 36:
		return base36, base36Number
	}
	return base62, base62Number
}

func appendNumber(dst []byte, kind byte, number uint64) []byte {
	switch kind {
	case decimalNumber:
		return strconv.AppendUint(dst, number, 10)
	case timeNumber:
		hours := number / 3600 % 100
		return binary.LittleEndian.AppendUint64(dst, clockTexts[number%3600]<<8+hours%10<<8+'0'+hours/10)
	case preciseNumber:
		dst = appendNumber(dst, timeNumber, number/1000)
		return append(dst, '.', '0'+byte(number/100%10), '0'+byte(number/10%10), '0'+byte(number%10))
	}
	var id [idLength]byte
	for i := idLength - 1; i >= 0; i-- {
		if kind == base36Number { // apart, as dividing by a constant is quick
			id[i], number = idDigits[number%36], number/36
		} else {
			id[i], number = idDigits[number%62], number/62
		}
	}
	return append(dst, id[:]...)
}
