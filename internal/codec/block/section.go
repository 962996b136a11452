package block

import (
	"math"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/tags"
)

// A section is one game with what follows it up to the next, or what comes
// before a block's first game.
type section struct {
	text  []byte // the section is text[start:]; its items count from 0
	start int
	items []item
}

// hasMoves reports whether any item is a move, played or not.
func (s *section) hasMoves() bool {
	return slices.ContainsFunc(s.items, func(it item) bool {
		return it.kind == moveItem || it.kind == wordItem || it.kind == nullItem
	})
}

// headerSize returns how many of a section's items come up to its last tag.
func (s *section) headerSize() (size int) {
	for i := range s.items {
		switch s.items[i].kind {
		case tagItem:
			size = i + 1
		case numberItem, moveItem, wordItem:
			return size
		}
	}
	return size
}

// codeSection codes a game, or a block's lead, and returns its text to a
// decoder. The header comes last, since the moves tell much of it.
func (m *textModel) codeSection(g *game) []byte {
	m.startGame(g)
	s, header := g.section, g.section.headerSize()
	if s.hasMoves() {
		s = m.unwrapper.unwrap(s, header)
	}
	if g.head != nil {
		m.respelled = m.codeStyleFlag(respelledStyle, g.respelled, uint64(m.speller.games))
		m.speller.games.add(m.respelled)
	}

	m.out = m.body[:0]
	from, to := m.codeBody(s, header)
	m.body = m.out
	if m.played != len(g.mainLine.Moves) {
		m.fail(errDamaged)
	}
	if m.err != nil {
		return nil
	}
	movetext := m.body[from:to]
	if m.hasMoves {
		if !m.decoding {
			movetext = s.text[s.items[header].start:s.items[len(s.items)-1].end]
		}
		movetext = m.codeBreaks(movetext, m.unwrapper.style, m.unwrapper.soft)
	}

	m.out = m.section[:0]
	if g.head != nil {
		m.codeHeader(s, m.codeTail(g))
	}
	write(m, m.body[:from])
	write(m, movetext)
	write(m, m.body[to:])
	m.section = m.out
	return m.out
}

// codeTail codes the tags that were not in a game's head, and returns all of its tags.
func (m *textModel) codeTail(g *game) []tags.Tag {
	facts := tags.Facts{Moves: g.mainLine.Moves, Clocks: [2]int{-1, -1}}
	for side := range facts.Clocks {
		const tick = 10 // milliseconds
		if left, ok := m.comments.Clock(board.Color(side)); ok {
			facts.Clocks[side] = int(max(-1, min(left/tick, math.MaxInt32)))
		}
	}
	if m.decoding {
		g.final = m.position
	}
	if !g.badSetUp {
		facts.Start, facts.Final = &g.mainLine.Start, &g.final
	}
	if m.observeTags != nil {
		m.observeTags(tags.Sample{Tags: g.tags, Facts: facts})
	}
	before := m.c.Spent()
	list := m.tags.AfterMoves(m.c, g.head, g.tags, &facts)
	m.charge(TagsPart, before)
	m.fail(m.tags.Err())
	return list
}
