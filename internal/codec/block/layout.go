package block

import (
	"math"
	"math/bits"
	"strings"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A shape is what the layout model knows of an item: all but a move's choice,
// a comment's body and the like.
type shape struct {
	kind kind
	gap  string // the white space before the item
	word string // a sign, a result, a number's dots or a tag's form
}

// A habit is the shape that has come in one context for some time. While it
// holds, an item takes one quick decision.
type habit struct {
	shape
	run uint16
}

const (
	habitBits = 9
	steadyRun = 24
)

// A layout is the state of the model of shapes.
type layout struct {
	habits      [1 << habitBits]habit
	gaps, words lexicon
	lastGaps    [kinds][kinds]memory // by the kinds before and after
	lastWords   [kinds][wordSituations]memory
	lineEnd     uint64  // the last in a gap, as an index of lineEnds
	recent      uint64  // the kinds of the last items, four bits each
	word        string  // of the last item
	runs        history // were main lines runs?
}

const wordSituations = 8

func (l *layout) previous() kind { return kind(l.recent & 15) }

// hasWord reports whether the shape of a kind of item includes a word.
func (k kind) hasWord() bool {
	return (1<<numberItem|1<<renumberItem|1<<signItem|1<<resultItem|1<<tagItem)>>k&1 != 0
}

// codeShape codes an item's kind, gap and word. The result lasts until the next call.
func (m *textModel) codeShape(k kind, gap, word []byte) *shape {
	l, context := &m.layout, m.shapeContext()
	h := &l.habits[context*0x9e3779b97f4a7c15>>(64-habitBits)]
	got, broken := &h.shape, uint64(0)
	if h.run >= steadyRun {
		holds := !m.decoding && h.kind == k && sameText(h.gap, gap) && sameText(h.word, word)
		// The longer a habit has held, the longer it is expected to.
		if m.c.Bit(holds, ^coder.Prob(math.MaxUint16>>bits.Len16(h.run))) {
			h.run += min(math.MaxUint16-h.run, 1)
			l.recent, l.word = l.recent<<4|uint64(h.kind), h.word
			return got
		}
		h.run, broken = h.run/4, 1
	}
	m.shape = m.codeNewShape(k, gap, word, context, broken)
	switch {
	case h.shape == m.shape:
		h.run++
	case h.run < steadyRun:
		*h = habit{shape: m.shape}
	}
	l.recent, l.word = l.recent<<4|uint64(m.shape.kind), m.shape.word
	return &m.shape
}

// sameText is quicker than == on the empty and one-byte texts that abound.
func sameText(a string, b []byte) bool {
	return len(a) == len(b) && (len(a) == 0 || a[0] == b[0] && (len(a) == 1 || a == string(b)))
}

// shapeContext returns what decides the next shape in a regular file.
func (m *textModel) shapeContext() uint64 {
	previous := m.layout.previous()
	if m.inHeader {
		return uint64(previous)<<1 | 1
	}
	context := uint64(previous)<<1 | uint64(m.line.ply&1)<<5 | uint64(m.annotation)<<6
	switch {
	case m.line.broken:
		context |= 1 << 8
	case m.depth > 0:
		context |= 2 << 8
	case m.played == len(m.game.Moves):
		context |= (4 + uint64(m.game.Result)&3) << 8
	}
	if previous == commentItem {
		context |= uint64(m.comments.FieldKinds()) << 12
	}
	return context
}

// codeNewShape codes a shape part by part, by context mixing.
func (m *textModel) codeNewShape(k kind, gap, word []byte, context, broken uint64) (s shape) {
	l := &m.layout
	previous, place := l.previous(), context&0xfff<<1|broken
	lastWord, surprise := mix.HashText(l.word), m.surprise()
	s.kind = kind(m.mix.Choice(m.c, itemKind, int(k), kinds,
		context<<1|broken,
		mix.Hash(place, l.recent&0xffff),
		mix.Hash(place&^(1<<6), lastWord, surprise, uint64(m.line.mark)),
		mix.Hash(place&^(1<<6), uint64(bits.Len(uint(m.line.quiet))), uint64(min(m.depth, 3)), m.seen),
		mix.Hash(uint64(previous), uint64(m.commentEnd), uint64(m.line.ply&1), uint64(min(m.depth, 1))),
	))

	s.gap = m.codeEntry(&l.gaps, gap, situation{
		memory: &l.lastGaps[previous][s.kind],
		id:     (uint64(previous)<<4|uint64(s.kind))<<2 | l.lineEnd,
		clues:  [2]uint64{mix.Hash(place, l.recent&0xfff), mix.Hash(lastWord, uint64(min(m.depth, 2)), broken)},
	})
	switch {
	case strings.HasSuffix(s.gap, "\r\n"):
		l.lineEnd = 1
	case strings.HasSuffix(s.gap, "\r"):
		l.lineEnd = 2
	case strings.HasSuffix(s.gap, "\n"):
		l.lineEnd = 0
	}

	if s.kind.hasWord() {
		which := m.wordSituation(s.kind, s.gap)
		s.word = m.codeEntry(&l.words, word, situation{
			memory: &l.lastWords[s.kind][which],
			id:     uint64(s.kind)*wordSituations + which,
			clues:  [2]uint64{mix.Hash(place, lastWord), mix.Hash(surprise, uint64(min(m.depth, 1)), uint64(m.commentEnd))},
		})
	}
	return s
}

// wordSituation returns what decides the word of a kind of item.
func (m *textModel) wordSituation(k kind, gap string) uint64 {
	switch k {
	case numberItem, renumberItem:
		return uint64(m.line.ply & 1)
	case resultItem:
		return uint64(m.game.Result) % wordSituations
	case signItem:
		return uint64(min(len(gap), 1))
	}
	return 0
}

// surprise grades how unlikely the move just coded was, if it is of the main line.
func (m *textModel) surprise() uint64 {
	if m.depth > 0 || m.layout.previous() != moveItem || m.played == 0 {
		return 0
	}
	return 1 + uint64(bits.Len(uint(m.game.Plies[m.played-1].Surprisal)>>6))
}
