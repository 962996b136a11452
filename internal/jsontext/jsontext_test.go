package jsontext

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
)

func TestEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"":                     `""`,
		"Ré\u0301ti, Иван 王 ♞": "\"Ré\u0301ti, Иван 王 ♞\"",
		"a\"\\\n\r\t\x1b\x7fb": `"a\"\\\n\r\t\u001b\u007fb"`,
		"\u009b\u202e\u2028":   `"\u009b\u202e\u2028"`,
		"\U000e0041":           `"\udb40\udc41"`,
	} {
		if got := string(Append([]byte("x"), []byte(text))); got != "x"+want {
			t.Errorf("Append(%q) = %s, want x%s", text, got, want)
		}
		var line strings.Builder
		if err := Write(&line, []string{text}); err != nil || line.String() != "["+want+"]\n" {
			t.Errorf("Write(%q) = %s, %v", text, &line, err)
		}
	}
}

func FuzzAppend(f *testing.F) {
	f.Add("a\x00\xff\xe2\x80\u202e\"")
	f.Fuzz(func(t *testing.T, text string) {
		quoted := Append(nil, []byte(text))
		var got string
		if err := json.Unmarshal(quoted, &got); err != nil || got != string([]rune(text)) {
			t.Errorf("%s reads as %q, %v", quoted, got, err)
		}
		if strings.ContainsFunc(string(quoted), func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Errorf("%q holds a control", quoted)
		}
	})
}
