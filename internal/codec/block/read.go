package block

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/tags"
	"github.com/ccompress/ccompress/pgn"
)

// What goes past these limits is kept as text.
const (
	maxDepth      = 1 << 15 // of variations whose moves are played
	maxNumberSize = 9       // digits
	maxSign       = 8       // bytes
)

// A reading is what the rules of chess make of a game's items.
type reading struct {
	start, final   board.Position
	moves          []board.Move // the main line
	nullMoves      int          // among them
	variationPlies int
	respelled      bool  // some move is not in standard algebraic notation
	err            error // why the main line stops short
	badSetUp       bool
	dropped        bool // the main line stops at a piece being dropped, as in Crazyhouse
	badVariation   bool
}

// A reader plays through games. It gives their items their final kinds.
type reader struct {
	lines []readLine // the main line and the open variations
	tags  []tags.Tag // room for the games' tags
	moves []board.Move
	san   []byte
}

// A readLine is a line of play as far as it has been read.
type readLine struct {
	before, after board.Position // around the last move
	broken        bool           // by a move that could not be played
}

func (r *reader) readMoves(s *section, head *tags.Summary) (g reading) {
	g.start, g.err = startOf(head)
	if g.badSetUp = g.err != nil; !g.badSetUp {
		r.playInAnyLanguage(s, &g)
	}
	s.tidy()
	return g
}

func (r *reader) readTags(s *section) []tags.Tag {
	if cap(r.tags)-len(r.tags) < tags.MaxTags {
		r.tags = make([]tags.Tag, 0, 4*tags.MaxTags)
	}
	list := r.tags[len(r.tags):]
	for i := range s.headerSize() {
		it := &s.items[i]
		if it.kind != tagItem {
			it.kind = textItem
			continue
		}
		name, value := pgn.Token{Kind: pgn.Tag, Text: it.in(s.text)}.Pair()
		if len(list) == tags.MaxTags || len(name) > tags.MaxName || len(value) > tags.MaxValue {
			it.kind = textItem
			continue
		}
		list = append(list, tags.Tag{Name: name, Value: value})
	}
	r.tags = r.tags[:len(r.tags)+len(list)]
	return list[:len(list):len(list)]
}

// playInAnyLanguage plays a game in English or, if that fails, in the language
// that gets furthest.
func (r *reader) playInAnyLanguage(s *section, g *reading) {
	r.play(s, g, english)
	if g.err == nil {
		return
	}
	var languages []int
	for i := 0; i < len(s.items) && languages == nil; i++ {
		if it := &s.items[i]; it.kind == wordItem {
			languages = foreignLanguages(it.in(s.text))
		}
	}
	if languages == nil {
		return
	}
	best, most := english, len(g.moves)
	for _, language := range languages {
		if r.play(s, g, language); g.err == nil {
			return
		}
		if len(g.moves) > most {
			best, most = language, len(g.moves)
		}
	}
	r.play(s, g, best)
}

func (r *reader) play(s *section, g *reading, language int) {
	*g = reading{start: g.start}
	r.lines = append(r.lines[:0], readLine{before: g.start, after: g.start})
	r.moves = r.moves[:0]
	line, depth, over := &r.lines[0], 0, false
	for i := range s.items {
		switch it := &s.items[i]; it.kind {
		case wordItem, moveItem, nullItem:
			it.kind, it.respelled = wordItem, false
			if !line.broken && !over && depth <= maxDepth {
				r.playMove(g, line, it, it.in(s.text), language)
			}
		case textItem:
			if word := it.in(s.text); !line.broken && !over && depth <= maxDepth && isMistyped(word) {
				r.fail(g, line, word, board.ErrNotation)
			}
		case openItem:
			if depth++; depth <= maxDepth {
				r.lines = append(r.lines, readLine{before: line.before, after: line.before, broken: line.broken})
				line = &r.lines[depth]
			}
		case closeItem:
			if depth = max(depth-1, 0); depth < maxDepth {
				r.lines = r.lines[:depth+1]
				line = &r.lines[depth]
			}
		case resultItem:
			over = over || depth == 0
		}
	}
	g.moves, g.final = slices.Clone(r.moves), r.lines[0].after
}

func (r *reader) playMove(g *reading, line *readLine, it *item, word []byte, language int) {
	m, err := readMove(&line.after, word, language)
	if err != nil {
		r.fail(g, line, word, err)
		return
	}
	line.before = line.after
	line.after.Play(m)
	if language != english || !isShortSAN(word, m, &line.before) || line.after.InCheck() {
		r.san = line.before.AppendSAN(r.san[:0], m)
		it.respelled = string(r.san) != string(word)
	}
	if it.respelled {
		n := newNotation(m, r.san)
		if _, ok := n.match(word, new(spelling), new(spelling), 0); !ok {
			line.after, it.respelled = line.before, false
			r.fail(g, line, word, board.ErrNotation)
			return
		}
		g.respelled = true
	}
	it.kind, it.move = moveItem, m
	switch {
	case len(r.lines) == 1:
		r.moves = append(r.moves, m)
		g.nullMoves += int(boolBit(m == board.NullMove))
	case m == board.NullMove:
		it.kind = nullItem
	default:
		g.variationPlies++
	}
}

func (r *reader) fail(g *reading, line *readLine, word []byte, err error) {
	line.broken = true
	if len(r.lines) > 1 {
		g.badVariation = true
		return
	}
	g.dropped = bytes.Contains(word, []byte("@"))
	g.err = fmt.Errorf("ply %d, %q: %w", len(r.moves)+1, word, err)
}

// isMistyped reports whether a word without a square was still meant as a move.
func isMistyped(word []byte) bool {
	if len(word) < 2 || len(word) > maxSign || !bytes.ContainsAny(word, "0123456789") {
		return false
	}
	piece, _ := cutPiece(word, english)
	return piece != board.NoKind || isFile(word[0])
}

// fallback tells why some of a game's moves are kept as text, if they are.
func (g *reading) fallback(head *tags.Summary) (Reason, bool) {
	switch {
	case g.err == nil:
		return BadVariation, g.badVariation
	case g.dropped || hasOtherRules(head):
		return OtherRules, true
	case g.badSetUp:
		return BadSetUp, true
	case errors.Is(g.err, board.ErrAmbiguous):
		return AmbiguousMove, true
	case errors.Is(g.err, board.ErrIllegal):
		return IllegalMove, true
	}
	return UnreadableMove, true
}
