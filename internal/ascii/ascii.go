// Package ascii classifies and writes ASCII text. Package unicode will not do, as
// its tables change between releases of Go and archives must not.
package ascii

import (
	"encoding/binary"
	"strconv"
)

// IsUpper reports whether b is from A to Z.
func IsUpper(b byte) bool { return b-'A' < 26 }

// IsLower reports whether b is from a to z.
func IsLower(b byte) bool { return b-'a' < 26 }

// IsLetter reports whether b is a letter of either case.
func IsLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// IsDigit reports whether b is from 0 to 9.
func IsDigit(b byte) bool { return b-'0' < 10 }

// IsAlnum reports whether b is a letter or a digit.
func IsAlnum(b byte) bool { return IsLetter(b) || IsDigit(b) }

// Valid reports whether all of text is ASCII.
func Valid(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, b := range text {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

// HasPrefix is [bytes.HasPrefix] for a string. It compares with a constant in
// place, without a call.
func HasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// AppendPadded appends a number that is not negative, with leading zeros up to
// width digits. width is at most 18.
func AppendPadded[T int64 | uint64](dst []byte, number T, width int) []byte {
	for limit := T(10); width > 1; limit, width = limit*10, width-1 {
		if number < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendUint(dst, uint64(number), 10)
}
