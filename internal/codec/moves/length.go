package moves

import (
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/format"
)

// From this format on, a lane learns whether its lines have a usual length.
const learnsLength = format.V2

// A lengthModel finds a length that most lines have, as in an opening book, by
// Boyer and Moore's majority vote. One flag then stands for all of a line's
// decisions to stop or go on.
type lengthModel struct {
	enabled bool
	known   int // the length of the current line, or unknownLength
	last    int // that of the line before

	usual, votes  int
	asked, usuals uint32 // how many flags there have been, and how many were set
}

const (
	unknownLength = -1
	minVotes      = 3
	maxVotes      = 16
)

// startLine codes whether a line has the usual length, if there is one. A line
// with a null move does not, as that is coded like a stop.
func (m *lengthModel) startLine(c *coder.Coder, moves []board.Move) {
	if m.known = unknownLength; !m.enabled || m.votes < minVotes {
		return
	}
	// The Krichevsky-Trofimov estimate; the lines of a block are too few to round it to zero.
	prob := coder.Prob((2*uint64(m.usuals) + 1) << 15 / uint64(m.asked+1))
	if m.asked++; c.Bit(len(moves) == m.usual && !slices.Contains(moves, board.NullMove), max(prob, 1)) {
		m.known = m.usual
		m.usuals++
	}
}

func (m *lengthModel) endLine(length int) {
	switch m.last = length; {
	case length == m.usual:
		m.votes = min(m.votes+1, maxVotes)
	case m.votes > 1:
		m.votes--
	default:
		m.usual, m.votes = length, 1
	}
}
