package comments

import (
	"bytes"
	"slices"

	"github.com/ccompress/ccompress/board"
)

// looksLikeLine is a quick test that spares most words and numbers a parse.
func looksLikeLine(text []byte) bool {
	if isDigit(text[0]) {
		text = text[:min(len(text), 20)]
		for len(text) > 0 && isDigit(text[0]) {
			text = text[1:]
		}
		if len(text) < 2 || text[0] != '.' || isDigit(text[1]) {
			return false
		}
		text = bytes.TrimLeft(text, ". ")
	}
	if len(text) < 2 || !isLetter(text[0]) {
		return false
	}
	return slices.ContainsFunc(text[:moveLength(text)], func(b byte) bool { return isDigit(b) || b == '-' })
}

// moveLength returns the length of the word that text starts with, as far as a
// move could reach.
func moveLength(text []byte) int {
	n := 0
	for n < min(len(text), 8) {
		switch b := text[n]; {
		case b == '+' || b == '#':
			return n + 1
		case isLetter(b) || isDigit(b):
		case n+1 < len(text) && (b == '=' && isLetter(text[n+1]) || b == '-' && text[n+1] == 'O'):
		default:
			return n
		}
		n++
	}
	return n
}

// parseLine finds the reading of text as a line that takes in most of it.
func (m *Coder) parseLine(text []byte, g greed, best *lineField) (length int) {
	s := &m.split
	first, last := plainSAN, plainSAN
	switch {
	case isDigit(text[0]):
		first, last = tightSAN, mixedSAN
	case len(text) >= 4 && isSquare(text) && isSquare(text[2:]):
		first, last = plainUCI, chess960UCI
	}
	start := len(s.moves)
	for a := range anchors {
		l := lineField{anchor: a}
		if a == onTrail && first == tightSAN {
			l.back = s.trail.pliesSince(text)
		}
		origin := m.origin(s.trail, a, l.back)
		for l.notation = first; origin != nil && l.notation <= last; l.notation++ {
			end := len(s.moves)
			n := s.readLine(text, origin.Position, l.notation)
			// A move may be legal here and two plies back. It is the one pondered if it was foretold.
			if n > length || n > 0 && n == length && a == beforeLastMove && m.foretold(origin, s.moves[end]) {
				s.moves = append(s.moves[:start], s.moves[end:]...)
				*best, length = l, n
			} else {
				s.moves = s.moves[:end]
			}
		}
	}
	// In prose, a lone "e4" is more often a square than a move.
	if length == 0 || g == proseFields && length == 2 {
		return 0
	}
	best.moves = s.moves[start:]
	s.trail = s.trail.branch(m.origin(s.trail, best.anchor, best.back), best)
	for _, move := range best.moves {
		s.trail = s.trail.play(move)
	}
	return length
}

// pliesSince returns how far before the trail's end the numbered move that
// text starts with would be played.
func (t trail) pliesSince(text []byte) int {
	number, _, n := parseNumber(text)
	if len(t) == 0 || number > 1e9 {
		return -1
	}
	p := &t[len(t)-1].Position
	black := bytes.HasPrefix(text[n:], []byte("..."))
	return 2*(p.MoveNumber()-int(number/one)) + int(p.Turn()) - btoi(black)
}

// readLine appends to s.moves as many moves as text spells exactly in a
// notation, and returns their length.
func (s *splitter) readLine(text []byte, p board.Position, n notation) (length int) {
	for i := range maxLineLength {
		rest := text[length:]
		s.scratch = n.appendLead(s.scratch[:0], &p, i)
		if !bytes.HasPrefix(rest, s.scratch) {
			break
		}
		lead := len(s.scratch)
		end := lead + moveLength(rest[lead:])
		move, err := p.ParseSAN(rest[lead:end])
		if err != nil {
			break
		}
		if s.scratch = n.appendMove(s.scratch[:0], &p, move, i); !bytes.Equal(s.scratch, rest[:end]) {
			break
		}
		p.Play(move)
		s.moves, length = append(s.moves, move), length+end
	}
	return length
}
