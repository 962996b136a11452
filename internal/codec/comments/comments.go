// Package comments codes the bodies of PGN comments.
//
// A comment is a template with holes for its fields: numbers, clocks, evals,
// lines of moves, and drawings. Templates that recur are kept as shapes
// and named in a fraction of a bit; the others go to the text model. Each kind
// of field has a model of its own.
//
// Only the encoder parses. It may cut a comment into any template and fields
// that give the same bytes back, so split.go and parseline.go are not part of
// the format.
package comments

import (
	"errors"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/codec/prose"
	"github.com/ccompress/ccompress/rank"
)

var (
	errDamaged = errors.New("damaged comment")
	errTooLong = errors.New("a comment is longer than a decoder would accept")
)

// A Place says where a comment stands.
type Place struct {
	// Before and After surround the move commented on. Before is nil ahead of
	// a line's first move, and both are where there is no position.
	Before, After *rank.Line
	Move          board.Move
	Ply           int // main-line moves played so far
	Variation     bool
	Mark          uint8 // the move's suffix, as a NAG from 1 to 6, or 0
}

// The marks that Lichess gives, and the number of all.
const (
	markMistake    = 2
	markBlunder    = 4
	markInaccuracy = 6
	marks          = 7
)

// The kinds of value that are coded by context mixing.
const (
	kindShape mix.Kind = iota
	kindShapeRank
	kindNovelty
	kindRegular
	kindGrid
	kindStyle
	kindResidual
	kindDuration
	kindRemainder
	kindEcho
	kindLineForm
	kindLineBack
	kindPlayed
	kindLineEnd
	kindColor
	kindMoreDrawings
	kindNetFlag
	kindNetNumber
	kindNetSmall
	kinds
)

// A Coder holds what has been learned from the comments of one block.
type Coder struct {
	text     *prose.Coder
	sideline *moves.Sideline
	cheap    bool
	priors   func() *priors
	trainer  *Trainer

	// A game is looked at only once it has a comment.
	pending *moves.Coded

	*state // made for the first comment
}

type state struct {
	mix    *mix.Coder
	game   game
	games  int
	shapes shapes
	series map[uint64]*series
	clocks clocks
	evals  evals
	lines  lines
	arrows chooser
	split  splitter

	place *Place
	move  move
	out   []byte

	clockFormat, elapsedFormat, evalFormat format
}

// A move holds what the comments on one move have said so far.
type move struct {
	id       moveID
	side     board.Color
	onMain   bool
	comments int
	shape    *shape // of the last

	numbers   []sibling
	spent     int64 // by the clock, if hasClock
	hasClock  bool
	hasEval   bool
	suggested board.Move
}

type moveID struct {
	ply, number int
	move        board.Move
	variation   bool
}

// NewCoder returns a coder, which costs nothing until it is used. It leaves
// free text to text, and has sideline rank the moves that comments quote. A
// cheap one is several times faster.
func NewCoder(p *Priors, text *prose.Coder, sideline *moves.Sideline, cheap bool) *Coder {
	m := &Coder{text: text, sideline: sideline, cheap: cheap, priors: p.full}
	if cheap {
		m.priors = p.cheap
	}
	return m
}

// StartGame comes before each game's comments. g must stay unchanged.
func (m *Coder) StartGame(g *moves.Coded) { m.pending = g }

func (m *Coder) enterGame() {
	if m.state == nil {
		m.start()
	}
	m.games++
	m.game.replay(m.pending)
	m.clocks.startGame(&m.game, timeControl{int64(m.game.Players.Base) * one, int64(m.game.Players.Increment) * one})
	m.evals.startGame(&m.game)
	m.lines.startGame()
	m.move.id.ply, m.pending = -1, nil
}

// start makes the state, for the block's first comment.
func (m *Coder) start() {
	p := m.priors()
	m.state = &state{
		series:        map[uint64]*series{},
		clockFormat:   newFormat(clockGrids, wholes, style{colons: 2}),
		elapsedFormat: newFormat(clockGrids, wholes, style{colons: 2}),
		evalFormat:    newFormat(clockGrids, hundredths, style{decimals: 1}),
	}
	m.shapes.start()
	m.lines.weights, m.arrows.weights = slices.Clone(p.lines), slices.Clone(p.arrows)
	if m.cheap {
		m.mix = mix.New(mixConfig(true), p.cheap)
		m.clocks.counters, m.evals.counters = m.mix, m.mix
		return
	}
	m.mix = mix.New(mixConfig(false), p.full)
	m.clocks.net, m.evals.net = p.clock.learning(), p.eval.learning()
	if m.trainer != nil {
		m.clocks.examples, m.evals.examples = &m.trainer.clocks, &m.trainer.evals
		m.clocks.rowRate, m.evals.rowRate = 0, 0
	}
}

// enter notes where the next comment stands.
func (m *Coder) enter(at *Place) {
	if m.pending != nil {
		m.enterGame()
	}
	m.place = at
	id := moveID{ply: at.Ply, move: at.Move, variation: at.Variation}
	side := board.White
	if at.After != nil {
		id.number, side = at.After.Position.MoveNumber(), at.After.Position.Turn().Other()
	}
	if id != m.move.id {
		onMain := at.Before != nil && !at.Variation && 0 < at.Ply && at.Ply <= len(m.game.plies)
		m.move = move{id: id, side: side, onMain: onMain, numbers: m.move.numbers[:0]}
	}
}

// Code codes what stands between a comment's braces, which is at most limit
// bytes. A decoder ignores body, and returns one that is valid until the next call.
func (m *Coder) Code(c *coder.Coder, at *Place, body []byte, limit int) ([]byte, error) {
	if !c.Decoding() && len(body) > limit {
		return nil, errTooLong
	}
	m.enter(at)
	s, err := m.codeShape(c, body, limit)
	if err != nil {
		return nil, err
	}
	m.out = m.out[:0]
	m.lines.startComment()
	for i := range s.holes {
		h := &s.holes[i]
		if !c.Decoding() {
			m.codeField(c, h, &m.split.fields[i])
			continue
		}
		m.out = append(m.out, h.before...)
		start := len(m.out)
		// No field is empty, so the limit bounds the work too.
		if m.codeField(c, h, &field{}); len(m.out) == start || len(m.out) > limit {
			return nil, errDamaged
		}
	}
	m.move.comments++
	if !c.Decoding() {
		return body, nil
	}
	m.out = append(m.out, s.tail...)
	if len(m.out) > limit || c.Overrun() {
		return nil, errDamaged
	}
	return m.out, nil
}

// codeField codes one field. A decoder also appends it to m.out.
func (m *Coder) codeField(c *coder.Coder, h *hole, v *field) {
	switch {
	case h.kind == holeLine:
		m.codeLine(c, h, v)
	case h.kind == holeSquares || h.kind == holeArrows:
		m.codeDrawings(c, h, v)
	case h.kind == holeEval && m.move.onMain:
		m.codeEval(c, v)
	case h.kind == holeClock && m.move.onMain && !m.move.hasClock:
		m.codeTime(c, &m.clockFormat, h, v)
	case h.kind == holeElapsed && m.move.onMain && !m.move.hasClock:
		m.codeTime(c, &m.elapsedFormat, h, v)
	default:
		m.codeNumber(c, h, v)
	}
}

func (m *Coder) turn() turn { return turn{ply: m.place.Ply - 1, mark: m.place.Mark % marks} }

func (m *Coder) codeTime(c *coder.Coder, f *format, h *hole, v *field) {
	key := uint64(h.kind) << 32
	regular := m.codeGrid(c, f, key, v)
	if h.kind == holeClock {
		p := &m.clocks.players[m.move.side]
		most := p.left + p.increment
		v.value = m.clocks.codeClock(c, m.turn(), f.grid, v.value)
		m.move.spent = most - v.value
	} else {
		v.value = m.clocks.codeElapsed(c, m.turn(), f.grid, v.value)
		m.move.spent = v.value
	}
	m.move.hasClock = true
	m.write(c, m.codeStyle(c, f, key, v, regular), v.value)
}

func (m *Coder) codeEval(c *coder.Coder, v *field) {
	const key = holeEval << 32
	f := &m.evalFormat
	regular := m.codeGrid(c, f, key, v)
	// Lichess gives the eval after a judgement that has just quoted it.
	if n := len(m.move.numbers); n > 0 && m.mix.Flag(c, kindEcho, !v.mate && v.value == m.move.numbers[n-1].value, m.move.numbers[n-1].key) {
		v.value = m.move.numbers[n-1].value
		m.evals.note(m.turn(), v.score)
	} else {
		v.score = m.evals.code(c, m.turn(), m.place.After.Position.Hash(), f.grid, v.score)
	}
	m.move.hasEval = true
	if !v.mate {
		m.write(c, m.codeStyle(c, f, key, v, regular), v.value)
	} else if c.Decoding() {
		m.out = style{}.appendNumber(append(m.out, '#'), v.value)
	}
}

func (m *Coder) write(c *coder.Coder, s style, value int64) {
	if c.Decoding() {
		m.out = s.appendNumber(m.out, value)
	}
}

// FieldKinds sorts the last comment into one of 16 classes, by the fields it had.
// Zero is a comment without any.
func (m *Coder) FieldKinds() uint32 {
	if m.state == nil || m.move.shape == nil {
		return 0
	}
	return m.move.shape.class
}

// Suggested returns the move that the comments on the last move named in its
// place, if they did.
func (m *Coder) Suggested() (board.Move, bool) {
	if m.state == nil || m.pending != nil {
		return board.NoMove, false
	}
	return m.move.suggested, m.move.suggested != board.NoMove
}

// Clock returns a side's last clock in the game, in milliseconds.
func (m *Coder) Clock(side board.Color) (left int64, ok bool) {
	if m.state == nil || m.pending != nil {
		return 0, false
	}
	p := &m.clocks.players[side]
	return p.left, p.readings > 0
}
