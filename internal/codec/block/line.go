package block

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/rank"
)

// A line is the main line or a variation, as far as it has been coded.
type line struct {
	before, after rank.Line  // around the last move
	move          board.Move // the last, or NoMove
	suggested     board.Move // what a comment would have in its place
	ply           int64      // twice the number of the next move, and 1 more for Black's
	quiet         int32      // moves since the line's start or its last annotation
	mark          uint8      // the last move's NAG, if from 1 to 6
	broken        bool       // a move could not be played
}

// startGame readies the model for the section of a game.
func (m *textModel) startGame(game *game) {
	g := &game.mainLine
	m.lines = append(m.lines[:0], line{ply: 2*int64(g.Start.MoveNumber()) + int64(g.Start.Turn())})
	m.gameState = gameState{game: g, position: g.Start, synced: -1, line: &m.lines[0]}
	m.layout.recent, m.layout.word = uint64(endItem), ""
	m.comments.StartGame(g)
}

// current returns the innermost line with its positions up to date. Those of
// the main line are left behind until they are needed, which most games never do.
func (m *textModel) current() *line {
	main := &m.lines[0]
	if m.synced < 0 {
		main.after, m.synced = rank.NewLine(m.game.Start, m.game.Players), 0
	}
	for ; m.synced < m.played; m.synced++ {
		main.play(m.game.Moves[m.synced])
	}
	return m.line
}

func (l *line) play(move board.Move) {
	l.before, l.move = l.after, move
	l.after.Play(move)
}

// advance takes note that a move has been written.
func (m *textModel) advance() {
	l := m.line
	m.hasMoves = true
	if m.played > 1 || l.broken {
		m.annotation = unannotated
		if m.commented {
			m.annotation = annotated
		}
	}
	l.ply, l.quiet, l.mark, l.suggested = l.ply+1, l.quiet+1, 0, board.NoMove
	m.commented = false
}

// open starts a variation on the last move.
func (m *textModel) open() {
	parent := m.current()
	parent.quiet = 0
	m.seen |= 1 << openItem
	if m.depth++; m.depth > maxDepth {
		return
	}
	next := line{after: parent.after, ply: parent.ply, suggested: parent.suggested, broken: parent.broken}
	if parent.move != board.NoMove {
		next.after = parent.before
	}
	if parent.move != board.NoMove || parent.broken {
		next.ply = max(next.ply-1, 0)
	}
	m.lines = append(m.lines, next)
	m.line = &m.lines[m.depth]
}

func (m *textModel) close() {
	if m.depth = max(m.depth-1, 0); m.depth < maxDepth {
		m.lines = m.lines[:m.depth+1]
		m.line = &m.lines[m.depth]
	}
}

// codeMove codes a move that is played: which it is, unless the main line
// tells, and how it is written.
func (m *textModel) codeMove(k kind, it *item, word []byte) {
	start := len(m.out)
	var move board.Move
	if m.depth > 0 {
		move = m.codeSideMove(k, it.move)
	} else if m.played < len(m.game.Moves) && k == moveItem {
		move = m.game.Moves[m.played]
		m.played++
		if m.decoding {
			m.out = m.position.PlaySAN(m.out, move)
		}
	}
	switch {
	case move == board.NoMove:
		m.fail(errDamaged)
		return
	case !m.respelled:
	case m.decoding:
		m.speller.san = append(m.speller.san[:0], m.out[start:]...)
		m.out = m.out[:start]
		m.codeSpelling(move, m.speller.san, nil)
	case it.respelled:
		m.speller.san = m.current().before.Position.AppendSAN(m.speller.san[:0], move)
		m.codeSpelling(move, m.speller.san, word)
	default:
		m.codeSpelling(move, word, word)
	}
	m.advance()
}

// codeSideMove codes a move of a variation. It returns NoMove for damage.
func (m *textModel) codeSideMove(k kind, move board.Move) board.Move {
	l := m.line
	switch position := &l.after.Position; {
	case k == nullItem && !position.InCheck():
		move = board.NullMove
	case k == moveItem && position.HasMoves():
		before := m.c.Spent()
		move = m.sideline.Code(m.c, &l.after, move, l.suggested)
		m.charge(VariationsPart, before)
	default:
		return board.NoMove
	}
	if m.decoding {
		m.out = l.after.Position.AppendSAN(m.out, move)
	}
	l.play(move)
	return move
}
