package pgn

import "bytes"

// Pair returns the name and the value of a [Tag], as parts of its text. The
// value is without its quotes, but its backslashes are still in it. Other
// kinds of token give nil.
func (t Token) Pair() (name, value []byte) {
	if t.Kind != Tag || len(t.Text) == 0 {
		return nil, nil
	}
	text := t.Text[1:]
	quote := bytes.IndexByte(text, '"')
	if quote < 0 {
		return trimBlanks(text), text[len(text):]
	}
	name, value = trimBlanks(text[:quote]), text[quote+1:]
	if rest, closed := bytes.CutSuffix(value, []byte("]")); closed {
		if last := len(trimRight(rest)) - 1; last >= 0 && rest[last] == '"' {
			value = value[:last]
		}
	}
	return name, value
}

func trimBlanks(text []byte) []byte {
	return trimRight(text[span(text, 0, blank):])
}

func trimRight(text []byte) []byte {
	for len(text) > 0 && classes[text[len(text)-1]]&blank != 0 {
		text = text[:len(text)-1]
	}
	return text
}

// lexTag reads what starts with a bracket.
func lexTag(data []byte, lineStart bool) (Kind, int) {
	name := span(data, 1, blank)
	quote := span(data, name, nameByte)
	switch {
	case quote == len(data) && lineStart && span(data, name, letter|blank) == quote && quote < MaxToken:
		return Tag, quote // the input was cut off
	case quote == name || quote == len(data) || data[quote] != '"':
		return Text, 1
	}
	spaced := classes[data[quote-1]]&blank != 0
	if n := tagEnd(data, quote+1); n > 0 && (spaced || span(data, name, letter) == quote) {
		return Tag, n
	}
	if !spaced || classes[data[name]]&letter == 0 {
		return Text, 1
	}
	// The value has bare quotes, ends in a bare backslash, or is not closed.
	end := quote + 1
	for ; end < len(data) && classes[data[end]]&lineEnd == 0; end++ {
		if n := closingEnd(data, end); n > 0 {
			return Tag, n
		}
	}
	if lineStart {
		return Tag, end
	}
	return Text, end
}

// tagEnd returns the end of a well-formed tag whose value starts at i, or 0.
func tagEnd(data []byte, i int) int {
	for {
		switch i = until(data, i, lineEnd|quoting); {
		case i == len(data) || data[i] != '\\':
			return closingEnd(data, i)
		case i+1 < len(data) && classes[data[i+1]]&quoting != 0:
			i++
		}
		i++
	}
}

// closingEnd returns the end of the quote and bracket at i, or 0 if they are not there.
func closingEnd(data []byte, i int) int {
	if i == len(data) || data[i] != '"' {
		return 0
	}
	if i = span(data, i+1, blank); i < len(data) && data[i] == ']' {
		return i + 1
	}
	return 0
}
