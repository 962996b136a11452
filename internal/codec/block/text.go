package block

import (
	"context"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/comments"
	"github.com/ccompress/ccompress/internal/codec/mix"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/codec/prose"
	"github.com/ccompress/ccompress/internal/codec/tags"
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

// The flags of styleKind.
const (
	changeStyle = iota
	wrappedStyle
	runStyle
	trailingStyle
	doubleStyle
	tightStyle
	numberStyle
	respelledStyle
)

var mixConfig = mix.Config{Kinds: mixKinds, Contexts: 5, TableBits: 17}

// Below this size a block's layout is mixed in full whatever the codec: it is
// over in no time, and is too short to learn a dialect from one context.
const cheapLayoutSize = 256 << 10

func newMix(cheap bool) *mix.Coder {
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
	mix         *mix.Coder
	wordMix     *mix.Coder // see mixForWords
	tags        *tags.Coder
	comments    *comments.Coder
	prose       *prose.Coder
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
	items         int    // and soft breaks, coded so far
	scratch       []byte
	form          []byte

	spent       [NumParts]int64   // in the units of the coder
	observeTags func(tags.Sample) // if set, is shown each game, for priming
}

// gameState is what a textModel forgets between games.
type gameState struct {
	game      *moves.Coded
	position  board.Position // after the main line's moves so far; in a decoder only
	played    int            // moves of the main line
	synced    int            // how many of them lines[0] has been given
	line      *line          // the innermost
	depth     int
	respelled bool
	inHeader  bool
	hasMoves  bool // played or not

	annotation uint8     // whether the move before the last had a comment
	commented  bool      // the last move has one
	commentEnd byte      // a class of the last comment's end, while it is the last item
	seen       uint64    // a bit for signItem and one for openItem, once the game has had one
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
		tags:        tags.NewCoder(tags.Format1Priors(), codec.Cheap(), 2*size),
		prose:       prose.NewCoder(prose.Format1Priors(), codec.Cheap()),
		sideline:    codec.NewSideline(),
		room:        2 * size, // a line break may stand for two spaces
	}
	m.mix = newMix(m.cheapLayout)
	m.comments = comments.NewCoder(comments.Format1Priors(), m.prose, m.sideline, codec.Cheap())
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

// codeStyleFlag codes one of the flags of styleKind.
func (m *textModel) codeStyleFlag(which uint64, value bool, clue uint64) bool {
	return m.mix.Flag(m.c, styleKind, value, which, clue<<8|which)
}

func (m *textModel) codeProse(text []byte) []byte {
	before := m.c.Spent()
	text, err := m.prose.Code(m.c, text, max(m.room-len(m.out), 0))
	m.charge(TextPart, before)
	m.fail(err)
	return text
}

func boolBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
