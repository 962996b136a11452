package main

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "4096": 4096, "010": 10, "7B": 7, "512k": 512 << 10, "4M": 4 << 20, "4MB": 4 << 20,
		"4MiB": 4 << 20, "2G": 2 << 30, "8388607T": 8388607 << 40,
	} {
		if got, err := parseSize(text); got != want || err != nil {
			t.Errorf("parseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "M", "-1", "+1", "1.5M", "4 M", "4X", "4iB", "8388608T", "9223372036854775808"} {
		if got, err := parseSize(text); err == nil {
			t.Errorf("parseSize(%q) = %d, want an error", text, got)
		}
	}
}

func TestFormatSize(t *testing.T) {
	for size, want := range map[int64]string{0: "0 B", 1023: "1023 B", 1536: "1.5 KiB", 200 << 30: "200.0 GiB", maxSize: "8.0 EiB"} {
		if got := formatSize(size); got != want {
			t.Errorf("formatSize(%d) = %q, want %q", size, got, want)
		}
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		`C:\échecs "♞".pgn`: `C:\échecs "♞".pgn`,
		"a\x1b[2J\r\n":      `a\x1b[2J\r\n`,
		"\xff\u009b\u202e":  `\xff\u009b\u202e`,
	} {
		if got := printable(text); got != want {
			t.Errorf("printable(%q) = %s, want %s", text, got, want)
		}
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{"4MiB", "a\x1b\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if size, err := parseSize(text); err == nil && size < 0 {
			t.Errorf("size %d", size)
		}
		if shown := printable(text); !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) {
			t.Errorf("shown as %q", shown)
		}
	})
}
