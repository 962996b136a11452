package block

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"
)

// Movetext is coded unwrapped: each line break that a full line explains is
// turned back into a space. The places of these soft breaks are coded after
// the text, when the next word is known. Other line breaks stay in the text.

// A wrapping is a style of breaking lines. The zero wrapping breaks none.
type wrapping struct {
	width    int   // the most characters in a line
	lineEnd  uint8 // an index of lineEnds
	trailing bool  // a space is left before the line end
	double   bool  // a break stands for two spaces
	tight    bool  // a break just inside a bracket stands for none
}

var lineEnds = [...]string{" \n", " \r\n", " \r"} // each after its trailing space

const (
	minWidth     = 30
	maxWidth     = 1<<widthBits - 1
	widthBits    = 8
	typicalWidth = 100 // a longer line may be a comment that its writer would not break
	wordsReach   = 24  // the most that a writer keeps together, but for comments
)

// lineBreak returns the bytes of a soft break.
func (w wrapping) lineBreak() string {
	if w.trailing {
		return lineEnds[w.lineEnd]
	}
	return lineEnds[w.lineEnd][1:]
}

// terminator returns the last byte of a line.
func (w wrapping) terminator() byte {
	end := lineEnds[w.lineEnd]
	return end[len(end)-1]
}

// joint returns what a soft break between two bytes stands for.
func (w wrapping) joint(before, after byte) string {
	switch {
	case w.tight && before != ' ' && (before == '{' || before == '(' || after == '}' || after == ')'):
		return ""
	case w.double:
		return "  "
	}
	return " "
}

// jointAt returns the length of the joint at flat[i], or -1 if no soft break can be there.
func (w wrapping) jointAt(flat []byte, i int) int {
	if flat[i] != ' ' {
		if w.tight && flat[i] > ' ' && w.joint(flat[i-1], flat[i]) == "" {
			return 0
		}
		return -1
	}
	n := len(w.joint(' ', ' '))
	if i+n >= len(flat) || flat[i+n-1] != ' ' || flat[i+n] <= ' ' {
		return -1
	}
	return n
}

// A textLine is a line of wrapped text.
type textLine struct {
	end     int32 // where its line break starts
	columns int32
	// How long the line would be with the next word, and with all that might
	// be kept with that word. Both are 0 if its break cannot be soft.
	withWord, withPhrase int32
}

// An unwrapper finds the soft breaks in games.
type unwrapper struct {
	style wrapping // of the last game
	lines []textLine
	flat  []byte
	soft  []int // where the soft breaks are in the unwrapped movetext
}

// unwrap returns a section whose movetext, the items from first on, has no soft breaks.
func (u *unwrapper) unwrap(s section, first int) section {
	from, to := int(s.items[first].start), int(s.items[len(s.items)-1].end)
	u.soft = u.soft[:0]
	u.choose(s.text[from:to])
	if u.style.width == 0 || len(u.lines) == 1 {
		return s
	}
	flat := u.flat[:0]
	lineBreak, copied := len(u.style.lineBreak()), s.start
	starts, ends := 0, 0 // how many have been moved
	// moveUpTo moves the edges of items that come before limit. One inside a
	// break, as after a comment that takes in the trailing space, goes to its start.
	moveUpTo := func(limit, breakStart int) {
		shift := len(flat) - copied
		for ; starts < len(s.items) && int(s.items[starts].start) < limit; starts++ {
			s.items[starts].start = uint32(min(int(s.items[starts].start), breakStart) + shift)
		}
		for ; ends < len(s.items) && int(s.items[ends].end) < limit; ends++ {
			s.items[ends].end = uint32(min(int(s.items[ends].end), breakStart) + shift)
		}
	}
	for _, line := range u.lines {
		if int(line.withPhrase) <= u.style.width {
			continue
		}
		at := from + int(line.end)
		moveUpTo(at+lineBreak, at)
		flat = append(flat, s.text[copied:at]...)
		u.soft = append(u.soft, len(flat)-(from-s.start))
		copied = at + lineBreak
		flat = append(flat, u.style.joint(s.text[at-1], s.text[copied])...)
	}
	moveUpTo(len(s.text)+1, len(s.text))
	u.flat = append(flat, s.text[copied:]...)
	return section{text: u.flat, items: s.items}
}

// choose sets the style that explains text best, and measures the lines by it.
func (u *unwrapper) choose(text []byte) {
	style, broken := habitsOf(text, u.style)
	u.lines = u.lines[:0]
	if !broken {
		u.lines = append(u.lines, textLine{})
		if len(text) > u.style.width {
			u.style = wrapping{}
		}
		return
	}
	u.measure(text, style)
	if style.width = u.bestWidth(style.width); style.width == 0 {
		style = wrapping{}
	}
	u.style = style
}

// bestWidth returns the width that explains the lines, or 0 if none does. It
// keeps the last width unless another is clearly right, as a change costs bits.
func (u *unwrapper) bestWidth(last int) int {
	var longest, longestTypical int32
	for _, line := range u.lines {
		longest = max(longest, line.columns)
		if line.columns <= typicalWidth {
			longestTypical = max(longestTypical, line.columns)
		}
	}
	const costOfChange = 2
	breaks := len(u.lines) - 1
	width, best := 0, breaks-1
	if fit := u.fit(int32(last)); fit > 0 && fit+costOfChange > best {
		width, best = last, fit+costOfChange
	}
	for _, candidate := range []int32{longest, longestTypical} {
		fit := u.fit(candidate)
		narrows := width == last && int(candidate) < last && longest <= typicalWidth
		if fit > best && (!narrows || fit == 2*breaks && breaks > 4) {
			width, best = int(candidate), fit
		}
	}
	return width
}

// habitsOf returns the last style with what text shows of the way that its
// lines end, and whether it has more than one.
func habitsOf(text []byte, last wrapping) (style wrapping, broken bool) {
	style = last
	switch end := bytes.IndexByte(text, '\n'); {
	case end > 0 && text[end-1] == '\r':
		style.lineEnd = 1
	case end >= 0:
		style.lineEnd = 0
	case bytes.IndexByte(text, '\r') >= 0:
		style.lineEnd = 2
	default:
		return style, false
	}
	spaced := []byte(lineEnds[style.lineEnd])
	style.trailing = 2*bytes.Count(text, spaced) > bytes.Count(text, spaced[len(spaced)-1:])
	start := text[:min(len(text), typicalWidth)]
	style.double = 4*bytes.Count(start, []byte("  ")) > bytes.Count(start, []byte(" "))
	if i := max(bytes.IndexByte(text, '{'), bytes.IndexByte(text, '(')); i >= 0 {
		style.tight = !bytes.Contains(text, []byte("{ ")) && !bytes.Contains(text, []byte("( ")) ||
			bytes.Count(text, []byte(" }"))+bytes.Count(text, []byte(" )")) < bytes.Count(text, []byte("}"))/4
	}
	return style, true
}

// measure lists the lines of text.
func (u *unwrapper) measure(text []byte, style wrapping) {
	lineBreak, ascii := style.lineBreak(), isASCII(text)
	columns := func(text []byte) int32 {
		if ascii {
			return int32(len(text))
		}
		return countColumns(text)
	}
	joinable := false // the line before is not empty, and ends in lineBreak
	for start := 0; ; {
		next := len(text)
		if i := bytes.IndexByte(text[start:], style.terminator()); i >= 0 {
			next = start + i + 1
		}
		line, regular := bytes.CutSuffix(text[start:next], []byte(lineBreak))
		if !regular {
			line = bytes.TrimSuffix(line, []byte{style.terminator()})
		}
		if joinable && len(line) > 0 && line[0] > ' ' {
			above := &u.lines[len(u.lines)-1]
			joined := above.columns + int32(len(style.joint(text[above.end-1], line[0])))
			word := firstUnit(line)
			above.withWord = joined + columns(line[:word])
			above.withPhrase = joined + columns(line[:max(word, min(len(line), wordsReach))])
		}
		u.lines = append(u.lines, textLine{end: int32(start + len(line)), columns: columns(line)})
		if next == len(text) {
			return
		}
		start, joinable = next, regular && len(line) > 0
	}
}

// firstUnit measures what writers commonly keep together at the start of a
// line: a comment, or a word with the number and bracket before it.
func firstUnit(line []byte) int {
	if line[0] == '{' {
		if i := bytes.IndexByte(line, '}'); i >= 0 {
			return i + 1
		}
	}
	for i, word := 0, 0; i < len(line); i++ {
		if line[i] != ' ' {
			continue
		}
		if i > word && line[i-1] != '.' && line[i-1] != '(' && (!isDigit(line[word]) || !isDigit(line[i-1]) || i-word > 3) {
			return i
		}
		word = i + 1
	}
	return len(line)
}

// fit scores how well a width explains the lines, at 2 for each break that it forces.
func (u *unwrapper) fit(width int32) (score int) {
	if width < minWidth || width > maxWidth {
		return 0
	}
	for _, line := range u.lines {
		switch {
		case line.columns > width:
			score -= 2
		case line.withWord > width:
			score += 2
		case line.withPhrase > width:
			score++
		}
	}
	return score
}

func isASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, b := range text {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

func countColumns(text []byte) (n int32) {
	for _, b := range text {
		if utf8.RuneStart(b) {
			n++
		}
	}
	return n
}
