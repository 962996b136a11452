package comments

import (
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
	"github.com/ccompress/ccompress/rank"
)

// lines codes lines of moves. The ranker weighs each legal move, and a chooser
// adds what the game and the lines before have shown.
type lines struct {
	chooser
	memory *memory // made for the first line
	walk   walk
	trail  trail

	// cursor follows the main line, as far as it has been asked to.
	cursor    rank.Line
	cursorPly int
	recalled  bool // whether the memory has the main line

	forms   uint64 // of the last lines
	lengths [2]int // of each side's last line in this game
	// How often each side said what it expected, and was right.
	expected, hits [2]int64
	hit            [2]bool
}

func (l *lines) startGame() {
	l.cursorPly, l.recalled = -1, false
	l.lengths, l.expected, l.hits, l.hit = [2]int{}, [2]int64{}, [2]int64{}, [2]bool{}
}

func (l *lines) startComment() { l.trail = l.trail[:0] }

// hitRate is an engine's share of ponder hits, in percent.
func (l *lines) hitRate(side board.Color) int64 {
	return proportion(l.hits[side], 100*one, l.expected[side])
}

// foreseen tells whether each side expected the other's last move.
func (l *lines) foreseen(side board.Color) uint64 {
	return uint64(btoi(l.hit[side])<<1 | btoi(l.hit[side.Other()]))
}

// beforeLast returns the main line before the move ahead of the one commented on.
func (l *lines) beforeLast(m *Coder) *rank.Line {
	ply := m.place.Ply - 2
	if !m.move.onMain || ply < 0 {
		return nil
	}
	if l.cursorPly < 0 || l.cursorPly > ply {
		l.cursor, l.cursorPly = rank.NewLine(m.game.Start, m.game.Players), 0
	}
	for ; l.cursorPly < ply; l.cursorPly++ {
		l.cursor.Play(m.game.Moves[l.cursorPly])
	}
	return &l.cursor
}

// foretold reports whether the mover's own lines have a move in a position.
func (m *Coder) foretold(at *rank.Line, move board.Move) bool {
	if m.lines.memory == nil {
		return false
	}
	position := at.Position.Hash()
	known := m.lines.memory.sources[m.move.side].at(position)
	return known.position == position && known.move == move
}

func (m *Coder) codeLine(c *coder.Coder, h *hole, v *field) {
	l, f := &m.lines, &v.line
	origin := m.codeLineForm(c, h, f)
	if origin == nil {
		return // only in damaged data
	}
	l.trail = l.trail.branch(origin, f)
	w := m.startWalk(f.anchor)
	for n := 0; ; n++ {
		at := &l.trail[len(l.trail)-1]
		w.reach(&at.Position)
		if n == maxLineLength || !at.Position.HasMoves() || n > 0 && m.codeLineEnd(c, h, w, n == len(f.moves)) {
			break
		}
		move := board.NoMove
		if !c.Decoding() {
			move = f.moves[n]
		}
		move = m.codeLineMove(c, h, w, at, move)
		if c.Decoding() {
			m.out = f.notation.appendMove(m.out, &at.Position, move, n)
		}
		if n == 0 {
			m.noteFirstMove(f.anchor, move)
		}
		w.play(&at.Position, move)
		l.trail = l.trail.play(move)
	}
	if f.anchor != beforeLastMove {
		w.sources[0].add(append(w.steps, w.here))
		l.lengths[m.move.side] = len(w.steps)
	}
}

// codeLineForm codes how a line is written and where it starts.
func (m *Coder) codeLineForm(c *coder.Coder, h *hole, f *lineField) *rank.Line {
	l := &m.lines
	place := uint64(btoi(m.place.Before == nil)) | uint64(btoi(len(l.trail) > 0))<<1 | uint64(m.move.side)<<2
	form := m.mix.Symbol(c, kindLineForm, uint32(f.notation)<<2|uint32(f.anchor), 5,
		h.key<<3|place&3, mix.Hash(h.key, l.forms&0xff, place), mix.Hash(l.forms&0x1c1c1c), mix.Hash(mix.HashText(h.before[max(0, len(h.before)-3):]), place))
	l.forms = l.forms<<8 | uint64(form)
	f.anchor, f.notation = anchor(form&3), notation(form>>2)%notations
	if f.anchor == onTrail {
		back := m.mix.Uint(c, kindLineBack, uint64(f.back), uint64(f.notation), uint64(len(l.trail)), mix.HashText(h.before[max(0, len(h.before)-2):]))
		f.back = int(min(back, 2*maxTrail))
	}
	return m.origin(l.trail, f.anchor, f.back)
}

func (m *Coder) noteFirstMove(a anchor, move board.Move) {
	l, side := &m.lines, m.move.side
	switch {
	case a == beforeMove && move != m.place.Move:
		m.move.suggested = move
	case a == beforeLastMove:
		l.hit[side] = move == m.game.Moves[m.place.Ply-2]
		l.expected[side]++
		l.hits[side] += int64(btoi(l.hit[side]))
	}
}

// codeLineEnd codes whether a line stops here.
func (m *Coder) codeLineEnd(c *coder.Coder, h *hole, w *walk, end bool) bool {
	n, before := uint64(len(w.steps)), w.ending()
	if m.cheap {
		return m.mix.Flag(c, kindLineEnd, end, h.key+min(n, 8+n/8)<<4+before)
	}
	player := mix.Hash(h.key, m.game.Names[m.move.side])
	beyond := func(length int64) uint64 { return uint64(signedScale(int64(n)-length, 3)) }
	var depths [2]int64 // as engines print their depths first
	for i, s := range m.move.numbers[:min(2, len(m.move.numbers))] {
		depths[i] = s.value / one
	}
	return m.mix.Flag(c, kindLineEnd, end,
		mix.Hash(h.key, min(n, 8+n/8), before, uint64(h.suffix)),
		mix.Hash(player, n),
		mix.Hash(player, beyond(int64(m.lines.lengths[m.move.side]))),
		mix.Hash(player, beyond(depths[0])),
		mix.Hash(player, beyond(depths[1])),
		mix.Hash(player, before, min(n, 4)),
		mix.Hash(player, w.texture(), uint64(btoi(m.move.sibling(0).value == 0))),
		mix.Hash(h.key, w.texture(), beyond(depths[0])/4),
	)
}

func (m *Coder) codeLineMove(c *coder.Coder, h *hole, w *walk, at *rank.Line, move board.Move) board.Move {
	l := &m.lines
	// An engine's line starts with the move played, and a judgement's never does.
	excluded := board.NoMove
	if len(w.steps) == 0 && m.place.Before != nil && at.Position == m.place.Before.Position && m.place.Move != board.NullMove {
		if m.mix.Flag(c, kindPlayed, move == m.place.Move, h.key) {
			return m.place.Move
		}
		excluded = m.place.Move
	}
	ranking := m.sideline.Weigh(at)
	legal, weights := ranking.Moves, ranking.Weights
	options, top := l.offer(len(legal)), coder.Log2(uint64(slices.Max(weights)))
	for i, candidate := range legal {
		options[i].logit = int32(coder.Log2(uint64(weights[i])) - top)
		if candidate == excluded {
			options[i].logit = -24 << 8
		}
	}
	w.describe(&at.Position, legal, options)
	return legal[l.code(c, slices.Index(legal, move), w.trust())]
}

func (m *Coder) startWalk(a anchor) *walk {
	l, side := &m.lines, m.move.side
	if l.memory == nil {
		l.memory = new(memory)
	}
	if !l.recalled {
		l.memory.startGame(m.game.Coded)
		l.recalled = true
	}
	l.memory.reach(m.place.Ply - 2)
	l.walk = walk{
		sources:  [3]*source{&l.memory.sources[side], &l.memory.sources[side.Other()], &l.memory.sources[gameSource]},
		player:   int(m.game.Names[side] % playerClasses),
		pondered: a == beforeLastMove,
		printed:  m.move.shape.id != 0 && len(m.move.shape.holes) > 3,
		steps:    l.walk.steps[:0],
	}
	return &l.walk
}
