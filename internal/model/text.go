package model

import (
	"bytes"
	"context"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/comments"
	"github.com/ccompress/ccompress/internal/mix"
	"github.com/ccompress/ccompress/internal/moves"
	"github.com/ccompress/ccompress/internal/prose"
	"github.com/ccompress/ccompress/internal/tags"
)

// The kinds of value that this package codes by context mixing. Those of
// codeRecurring take two numbers each.
const (
	itemKind mix.Kind = iota
	gapKind
	_
	entryKind
	_
	fieldKind
	_
	sizeKind
	letterKind
	wordKind
	otherLetterKind
	numberKind
	standardKind
	endingKind
	styleKind
	widthKind
	lineEndKind
	overlongKind
	breakKind
	mixKinds = iota
)

var mixConfig = mix.Config{Kinds: mixKinds, Contexts: 5, TableBits: 17}

// Below this size a block's layout is mixed in full whatever the codec: it is
// over in no time, and is too short to learn a dialect from one context.
const cheapLayoutSize = 256 << 10

func newMix(cheap bool) *mix.Model {
	if !cheap {
		return mix.New(mixConfig, priors)
	}
	return mix.New(mix.Config{Kinds: mixKinds, TableBits: priorBits, Cheap: true}, mixConfig.CheapPriors(priors))
}

// A textModel codes a block's third stream: all that the heads and the main
// lines leave to be told. One description serves both directions. An encoder
// passes each method the text in question; a decoder passes nothing, and finds
// the text appended to m.out.
type textModel struct {
	ctx      context.Context
	c        *coder.Coder
	decoding bool
	err      error // the first

	cheapLayout bool
	mix         *mix.Model
	wordMix     *mix.Model // see fullMix
	tags        *tags.Model
	comments    *comments.Model
	prose       *prose.Model
	sideline    *moves.Sideline
	layout      layout
	speller     speller
	wrapper     wrapper
	unwrapper   unwrapper

	gameState
	lines []line // the main line and the open variations
	shape shape
	place comments.Place

	out           []byte // the part of a section that is being decoded
	body, section []byte // buffers for out
	room          int    // the most that out may hold
	items         int    // coded so far
	scratch       []byte
	form          []byte

	spent       [NumParts]int64 // in the units of the coder
	observeTags func(tags.Game) // if set, is shown each game, for priming
}

// gameState is what a textModel forgets between games.
type gameState struct {
	game      *moves.Game
	position  board.Position // after the main line's moves so far; in a decoder only
	played    int            // moves of the main line
	synced    int            // how many of them lines[0] has been given
	line      *line          // the innermost
	depth     int
	respelled bool
	inHeader  bool
	hasMoves  bool

	annotation uint8 // whether the move before the last had a comment
	commented  bool  // the last move has one
	commentEnd byte  // a class of the last comment's end, while it is the last item
	seen       uint64
	lastWords  [2]uint64 // where the last moves that were not played went
}

// The values of gameState.annotation, which is 0 until it is known.
const (
	unannotated = 1 + iota
	annotated
)

func newTextModel(ctx context.Context, c *coder.Coder, codec moves.Codec, size int) *textModel {
	m := &textModel{
		ctx: ctx, c: c, decoding: c.Decoding(),
		cheapLayout: codec.Cheap() && size >= cheapLayoutSize,
		tags:        tags.New(codec.Cheap(), 2*size),
		prose:       prose.New(codec.Cheap()),
		sideline:    codec.NewSideline(),
		room:        2 * size, // a line break may stand for two spaces
	}
	m.mix = newMix(m.cheapLayout)
	m.comments = comments.New(m.prose, m.sideline, codec.Cheap())
	m.layout.gaps, m.layout.words = newLexicon(commonGaps, gapKind), newLexicon(commonWords, entryKind)
	return m
}

func (m *textModel) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

// write adds to a decoder's output.
func write[T string | []byte](m *textModel, text T) {
	switch {
	case !m.decoding:
	case len(text) == 1: // most gaps, which are not worth a call to copy
		m.out = append(m.out, text[0])
	default:
		m.out = append(m.out, text...)
	}
}

// charge books what has been coded since the coder had spent before.
func (m *textModel) charge(part Part, before int64) { m.spent[part] += m.c.Spent() - before }

// healthy reports whether there is reason to code another item.
func (m *textModel) healthy() bool {
	const checkEvery = 1 << 10
	if m.items++; m.items%checkEvery == 0 {
		m.fail(m.ctx.Err())
	}
	// Damage can make items that cost no bits, and write no bytes.
	if m.decoding && (len(m.out) > m.room || m.items > m.room+MaxGames || m.c.Overrun()) {
		m.fail(errDamaged)
	}
	return m.err == nil
}

// codeBody codes the items of a section from first on, and the gap after them.
// A decoder gets the place in m.out of the items without the outer gaps.
func (m *textModel) codeBody(s section, first int) (from, to int) {
	at := s.start
	if first > 0 {
		at = int(s.items[first-1].end)
	}
	end := item{start: uint32(len(s.text)), end: uint32(len(s.text)), kind: endItem}
	for i := first; m.healthy(); i++ {
		it := &end
		if i < len(s.items) {
			it = &s.items[i]
		}
		gap, text := s.text[at:it.start], it.in(s.text)
		at = int(it.end)
		k, word := m.shapeOf(it.kind, text)
		got := m.codeShape(k, gap, word)
		to = len(m.out)
		write(m, got.gap)
		if got.kind == endItem {
			break
		}
		if i == first {
			from = len(m.out)
		}
		m.codeContent(got, it, text)
		if m.mayStartRun(got) {
			if run := m.codeRun(&s, i+1, got.gap); run > 0 {
				i += run
				at = int(s.items[i].end)
			}
		}
	}
	return from, max(from, to)
}

// shapeOf returns the kind and word that an item is coded with.
func (m *textModel) shapeOf(k kind, text []byte) (kind, []byte) {
	switch k {
	case numberItem:
		value, digits := leadingNumber(text)
		if value != m.line.ply/2 {
			k = renumberItem
		}
		return k, text[digits:]
	case signItem, resultItem:
		return k, text
	case textItem:
		if len(text) <= maxSign {
			return signItem, text
		}
	}
	return k, nil
}

// codeContent codes what an item's shape leaves open.
func (m *textModel) codeContent(s *shape, it *item, text []byte) {
	m.commentEnd = 0
	switch s.kind {
	case moveItem, nullItem:
		m.codeMove(s.kind, it, text)
	case renumberItem:
		m.renumber(text)
		fallthrough
	case numberItem:
		if m.decoding {
			m.out = append(appendNumber(m.out, m.line.ply/2), s.word...)
		}
	case commentItem:
		m.codeComment(text)
	case signItem:
		m.mark(s.word)
		write(m, s.word)
	case resultItem:
		write(m, s.word)
	case openItem:
		m.open()
		write(m, "(")
	case closeItem:
		m.close()
		write(m, ")")
	case wordItem:
		before := m.c.Spent()
		write(m, m.codeWord(text))
		m.charge(TextPart, before)
		m.line.broken = true
		m.advance()
	case lineCommentItem, textItem:
		write(m, m.codeProse(text))
	default:
		m.fail(errDamaged)
	}
}

// renumber codes a move number that is not the one due. The line counts on from it.
func (m *textModel) renumber(text []byte) {
	const limit = 1e9 // only damage goes past maxNumberSize digits
	value, _ := leadingNumber(text)
	due := m.line.ply / 2
	if m.mix.Flag(m.c, styleKind, value == 1, numberStyle, uint64(min(m.played, 1))<<8|numberStyle) {
		value = 1
	} else {
		value = due + m.mix.Int(m.c, numberKind, value-due, 0, m.layout.recent&0xff, uint64(due))
	}
	m.line.ply = 2*min(max(value, 0), limit) + m.line.ply&1
}

// mark takes note of a sign that judges the last move.
func (m *textModel) mark(sign string) {
	const marks = 6
	for i, word := range commonWords[firstMark : firstMark+2*marks] {
		if word == sign {
			m.line.mark = uint8(i%marks + 1)
		}
	}
	m.seen |= 1 << signItem
	m.line.quiet = 0
}

func (m *textModel) codeComment(text []byte) {
	if !m.decoding {
		text = text[1 : len(text)-1]
	}
	l := m.current()
	m.place = comments.Place{After: &l.after, Move: l.move, Ply: m.played, Variation: m.depth > 0, Mark: l.mark}
	if l.move != board.NoMove {
		m.place.Before = &l.before
	}
	before := m.c.Spent()
	body, err := m.comments.Code(m.c, &m.place, text, max(m.room-len(m.out), 0))
	m.charge(CommentsPart, before)
	m.fail(err)
	if m.decoding {
		m.out = append(append(append(m.out, '{'), body...), '}')
	}
	m.commented, m.commentEnd, l.quiet = true, endingOf(body), 0
	if suggested, ok := m.comments.Suggested(); ok {
		l.suggested = suggested
	}
}

// endingOf tells a comment that ends a sentence from one that leads into a move.
func endingOf(body []byte) byte {
	body = bytes.TrimRight(body, " ")
	if len(body) == 0 {
		return ' '
	}
	switch last := body[len(body)-1]; {
	case isDigit(last):
		return '0'
	case last|0x20-'a' < 26 || last >= 0x80:
		return 'a'
	default:
		return last
	}
}

func (m *textModel) codeProse(text []byte) []byte {
	before := m.c.Spent()
	text, err := m.prose.Code(m.c, text, max(m.room-len(m.out), 0))
	m.charge(TextPart, before)
	m.fail(err)
	return text
}
