package comments

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/moves"
)

// A memory holds the moves of a game and of the lines printed in it. An engine's
// line is often its last one again, or the same moves in another order.
type memory struct {
	// Each side's lines are a source, and so is the game itself.
	sources [3]source
	main    []step
	mainPly int // from where the game was last added
}

const (
	gameSource = 2
	gameWindow = 40 // how many plies ahead of a comment are remembered
)

// A step is a move of a line, or its end if the move is NoMove.
type step struct {
	position uint64
	move     board.Move
	piece    board.Piece
	side     board.Color
	ply      int32
}

func newStep(p *board.Position, move board.Move) step {
	return step{position: p.Hash(), move: move, piece: p.At(move.From()), side: p.Turn(), ply: int32(2*p.MoveNumber()) + int32(p.Turn())}
}

type source struct {
	clock     int32 // counts its lines, and jumps between games
	positions [1 << 11]continuation
	moves     [2][64][64]sighting // by side, origin and target
	arrivals  [2][8][64]int32     // clocks by side, kind and target
}

// A continuation is how a line went on from a position.
type continuation struct {
	position    uint64
	clock       int32
	move        board.Move
	depth, left uint8 // plies of the line before and after
}

// A sighting is where a move first came in the last line that held it.
type sighting struct {
	clock  int32
	ply    int32
	before [2]board.Move // latest first
}

// Ages of what a source holds.
const (
	forgotten = iota
	older
	previous
	latest
	ages

	memorySpan = 8 // lines
)

func (s *source) age(clock int32) int {
	switch lines := s.clock - clock; {
	case lines >= memorySpan:
		return forgotten
	case lines >= 2:
		return older
	default:
		return latest - int(lines)
	}
}

func (s *source) at(position uint64) *continuation {
	return &s.positions[position%uint64(len(s.positions))]
}

func (s *source) add(line []step) {
	s.clock++
	for i := len(line) - 1; i >= 0; i-- {
		t := line[i]
		*s.at(t.position) = continuation{t.position, s.clock, t.move, uint8(i), uint8(len(line) - 1 - i)}
		if t.move != board.NoMove {
			s.moves[t.side][t.move.From()][t.move.To()] = sighting{s.clock, t.ply, lastTwo(line[:i])}
			s.arrivals[t.side][t.piece.Kind()][t.move.To()] = s.clock
		}
	}
}

func lastTwo(line []step) (last [2]board.Move) {
	for i := range min(len(line), 2) {
		last[i] = line[len(line)-1-i].move
	}
	return last
}

func (m *memory) startGame(g *moves.Coded) {
	for i := range m.sources {
		m.sources[i].clock += memorySpan
	}
	m.main, m.mainPly = m.main[:0], -1
	position := g.Start
	for _, move := range g.Moves {
		m.main = append(m.main, newStep(&position, move))
		position.Play(move)
	}
}

// reach makes the game's source show the moves from a ply on.
func (m *memory) reach(ply int) {
	if ply = min(max(ply, 0), len(m.main)); ply != m.mainPly {
		m.sources[gameSource].clock += memorySpan
		m.sources[gameSource].add(m.main[ply:min(ply+gameWindow, len(m.main))])
		m.mainPly = ply
	}
}
