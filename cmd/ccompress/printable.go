package main

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// printable spells out whatever a terminal would act on. File names, engine
// names and tags come from strangers.
func printable(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if strconv.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			b.WriteString(text[:size])
		} else {
			quoted := strconv.Quote(text[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return b.String()
}

// A printableWriter makes lines printable. Each Write must end between characters.
type printableWriter struct{ w io.Writer }

func (p printableWriter) Write(text []byte) (int, error) {
	var shown bytes.Buffer
	for line := range strings.Lines(lineEnds.Replace(string(text))) {
		content, ended := strings.CutSuffix(line, "\n")
		if shown.WriteString(printable(content)); ended {
			shown.WriteByte('\n')
		}
	}
	if _, err := shown.WriteTo(p.w); err != nil {
		return 0, err
	}
	return len(text), nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", " ", "\ufeff", "")
