// Package jsontext writes JSON that is safe to show on a terminal. Beyond what
// RFC 8259 requires, it escapes the characters that a terminal would act on,
// such as U+009B (the start of a control sequence) and U+202E (right-to-left
// override). A JSON parser reads the same text either way.
package jsontext

import (
	"encoding/json"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Append appends text as a JSON string, with its quotes. A byte that is not
// UTF-8 becomes U+FFFD.
func Append(dst, text []byte) []byte {
	dst = append(dst, '"')
	for len(text) > 0 {
		n := 0
		for n < len(text) && isPlain[text[n]] {
			n++
		}
		if dst, text = append(dst, text[:n]...), text[n:]; len(text) == 0 {
			break
		}
		r, size := utf8.DecodeRune(text)
		switch text = text[size:]; r {
		case '"', '\\':
			dst = append(dst, '\\', byte(r))
		case '\n':
			dst = append(dst, `\n`...)
		case '\r':
			dst = append(dst, `\r`...)
		case '\t':
			dst = append(dst, `\t`...)
		default:
			dst = appendRune(dst, r)
		}
	}
	return append(dst, '"')
}

// isPlain marks the ASCII characters that stand for themselves in a string.
var isPlain = func() (table [256]bool) {
	for b := ' '; b <= '~'; b++ {
		table[b] = b != '"' && b != '\\'
	}
	return table
}()

// Write writes a value as [json.Marshal] encodes it, and a line end.
func Write(w io.Writer, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var line []byte
	for _, r := range string(encoded) { // compact JSON has controls only within strings
		line = appendRune(line, r)
	}
	_, err = w.Write(append(line, '\n'))
	return err
}

func appendRune(dst []byte, r rune) []byte {
	const softHyphen = 0xad // the only format character before Arabic's
	const firstFormat = 0x600
	if !unicode.IsControl(r) && (r < firstFormat && r != softHyphen || !unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)) {
		return utf8.AppendRune(dst, r)
	}
	const hex = "0123456789abcdef"
	var units [2]uint16
	for _, u := range utf16.AppendRune(units[:0], r) {
		dst = append(dst, '\\', 'u', hex[u>>12], hex[u>>8&15], hex[u>>4&15], hex[u&15])
	}
	return dst
}
