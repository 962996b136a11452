package block

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// An encoding is how a file stores its characters. The models work on plain
// text, in which ASCII is itself: UTF-16 is turned into UTF-8, and back.
type encoding uint8

const (
	bytewise encoding = iota // UTF-8, Latin-1 and the like, or no text at all
	utf16LE
	utf16BE
	encodings = iota
)

// sniff tells the encoding from a byte-order mark, or from four ASCII characters.
func sniff(data []byte) encoding {
	const (
		byteOrderMark = 0xfeff
		sample        = 4
	)
	for _, e := range []encoding{utf16LE, utf16BE} {
		ascii := 0
		for i := 0; i < sample && 2*i+1 < len(data); i++ {
			switch unit := e.unit(data[2*i:]); {
			case unit == byteOrderMark && i == 0:
				return e
			case unit > 0 && unit < utf8.RuneSelf:
				ascii++
			}
		}
		if ascii == sample {
			return e
		}
	}
	return bytewise
}

func (e encoding) unit(data []byte) rune {
	if e == utf16BE {
		return rune(binary.BigEndian.Uint16(data))
	}
	return rune(binary.LittleEndian.Uint16(data))
}

func (e encoding) appendUnit(dst []byte, unit rune) []byte {
	if e == utf16BE {
		return binary.BigEndian.AppendUint16(dst, uint16(unit))
	}
	return binary.LittleEndian.AppendUint16(dst, uint16(unit))
}

// pair returns the character of the surrogate pair that data starts with, if it does.
func (e encoding) pair(data []byte) (r rune, ok bool) {
	if len(data) < 4 {
		return 0, false
	}
	r = utf16.DecodeRune(e.unit(data), e.unit(data[2:]))
	return r, r != utf8.RuneError
}

// wholeCharacters returns how much of data, up to size, splits no character of UTF-16.
func (e encoding) wholeCharacters(data []byte, size int) int {
	size = min(size, len(data))
	if e == bytewise || size == 0 {
		return size
	}
	size &^= 1
	if _, split := e.pair(data[size-2:]); split {
		size -= 2
	}
	return size
}

// toPlain returns data as plain text, and the place in it of data[mark].
func (e encoding) toPlain(data []byte, mark int) (plain []byte, plainMark int) {
	if e == bytewise {
		return data, mark
	}
	plain = e.appendPlain(make([]byte, 0, len(data)/2), data[:mark])
	return e.appendPlain(plain, data[mark:]), len(plain)
}

// appendPlain appends UTF-16 as UTF-8. A lone surrogate takes three bytes as
// if it were a character, so that nothing is lost.
func (e encoding) appendPlain(dst, data []byte) []byte {
	for ; len(data) >= 2; data = data[2:] {
		unit := e.unit(data)
		if !utf16.IsSurrogate(unit) {
			dst = utf8.AppendRune(dst, unit)
		} else if r, ok := e.pair(data); ok {
			dst, data = utf8.AppendRune(dst, r), data[2:]
		} else {
			dst = append(dst, 0xed, 0x80|byte(unit>>6)&0x3f, 0x80|byte(unit)&0x3f)
		}
	}
	return dst
}

// appendEncoded is the inverse of appendPlain, and takes any bytes.
func (e encoding) appendEncoded(dst, plain []byte) []byte {
	if e == bytewise {
		return append(dst, plain...)
	}
	for len(plain) > 0 {
		r, n := utf8.DecodeRune(plain)
		if n == 1 && plain[0] == 0xed && len(plain) >= 3 {
			r, n = 0xd000|rune(plain[1]&0x3f)<<6|rune(plain[2]&0x3f), 3
		}
		if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
			dst, r = e.appendUnit(dst, high), low
		}
		dst, plain = e.appendUnit(dst, r), plain[n:]
	}
	return dst
}

// size returns the length of what appendPlain made plain from.
func (e encoding) size(plain []byte) int {
	if e == bytewise {
		return len(plain)
	}
	size := 0
	for _, b := range plain {
		if b >= 0xf0 {
			size += 4
		} else if utf8.RuneStart(b) {
			size += 2
		}
	}
	return size
}
