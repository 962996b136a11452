package tags

import (
	"strconv"
	"strings"
)

// references are the texts that a value may repeat: the game's earlier values,
// and facts of its moves. Each has a code of one byte.
type references struct {
	values []reference // the latest last
	facts  *Facts
	result [2]*value // the winner and the loser, or nil
}

type reference struct {
	code byte
	text string
}

const (
	refWinner = 'a' + iota
	refLoser
	refPlies
	refFEN
	refPosition // the FEN without its move counters

	// A tag's code comes from its name, so that it means the same in all files.
	firstTagCode = 0x80
	refLastWord  = 0x40 // added to a tag's code: what follows its last slash

	maxReferences = 32
	minReference  = 3
)

func (r *references) reset(facts *Facts) { *r = references{values: r.values[:0], facts: facts} }

func (r *references) add(name, v *value) {
	if len(v.text) >= minReference && len(r.values) < maxReferences {
		r.values = append(r.values, reference{firstTagCode | byte(name.hash>>32)%refLastWord, v.text})
	}
}

func (r *references) resolve(code byte) (string, bool) {
	switch {
	case code >= firstTagCode:
		return r.tag(code)
	case code == refWinner && r.result[0] != nil:
		return r.result[0].text, true
	case code == refLoser && r.result[1] != nil:
		return r.result[1].text, true
	case r.facts == nil || r.facts.Final == nil:
		return "", false
	case code == refPlies:
		return strconv.Itoa(len(r.facts.Moves)), true
	case code == refFEN:
		return r.facts.Final.FEN(), true
	case code == refPosition:
		return strings.Join(strings.Fields(r.facts.Final.FEN())[:4], " "), true
	}
	return "", false
}

func (r *references) tag(code byte) (string, bool) {
	for i := len(r.values) - 1; i >= 0; i-- {
		if v := r.values[i]; v.code == code {
			return v.text, true
		} else if v.code|refLastWord == code {
			return lastWord(v.text), true
		}
	}
	return "", false
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, '/')+1:] }

// whole returns the code of a reference that is all of text.
func (r *references) whole(text []byte) (byte, bool) {
	var codes []byte
	if len(text) <= 4 && span(text, isDigit) == len(text) {
		codes = []byte{refPlies}
	} else if len(text) >= 20 && looksLikeFEN(text) {
		codes = []byte{refPosition, refFEN}
	}
	for _, code := range codes {
		if s, ok := r.resolve(code); ok && s == string(text) {
			return code, true
		}
	}
	for _, v := range r.values {
		if len(text) < minReference || !strings.HasSuffix(v.text, string(text)) {
			continue
		}
		for _, code := range [2]byte{v.code, v.code | refLastWord} {
			if s, _ := r.tag(code); s == string(text) {
				return code, true
			}
		}
	}
	return 0, false
}

// prefix returns the longest reference that is whole words at the start of
// text, and its length; or 0.
func (r *references) prefix(text []byte) (code byte, n int) {
	try := func(candidate byte, s string) {
		if len(s) > max(n, minReference-1) && hasPrefix(text, s) && (len(s) == len(text) || !isAlnum(text[len(s)])) {
			if resolved, _ := r.resolve(candidate); resolved == s {
				code, n = candidate, len(s)
			}
		}
	}
	for i, v := range r.result {
		if v != nil {
			try(refWinner+byte(i), v.text)
		}
	}
	for _, v := range r.values {
		try(v.code, v.text)
	}
	return code, n
}
