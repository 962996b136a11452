package ascii

import (
	"bytes"
	"fmt"
	"testing"
	"unicode"
)

func TestClassesAgreeWithUnicodeOnASCIIOnly(t *testing.T) {
	for r := range rune(256) {
		b, letter, digit := byte(r), unicode.IsLetter(r), unicode.IsDigit(r)
		got := [...]bool{IsUpper(b), IsLower(b), IsLetter(b), IsDigit(b), IsAlnum(b)}
		want := [...]bool{unicode.IsUpper(r), unicode.IsLower(r), letter, digit, letter || digit}
		if r > unicode.MaxASCII {
			clear(want[:])
		}
		if got != want {
			t.Errorf("%q: got %v, want %v", r, got, want)
		}
	}
}

func TestAppendPadded(t *testing.T) {
	for _, number := range []int64{0, 9, 10, 999, 1e17 - 1, 1e18 - 1} {
		for width := range 19 {
			if got, want := string(AppendPadded(nil, number, width)), fmt.Sprintf("%0*d", width, number); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestValidFindsAnyHighByte(t *testing.T) {
	for size := range 20 {
		text := bytes.Repeat([]byte{0x7f}, size)
		if !Valid(text) {
			t.Errorf("%q is not valid", text)
		}
		for i := range text {
			if text[i] = 0x80; Valid(text) {
				t.Errorf("%q is valid", text)
			}
			text[i] = 0
		}
	}
}

func TestHasPrefix(t *testing.T) {
	for prefix, want := range map[string]bool{"": true, "e": true, "e4": true, "e4+": false, "4": false} {
		if got := HasPrefix([]byte("e4"), prefix); got != want {
			t.Errorf("%q: got %v", prefix, got)
		}
	}
}
