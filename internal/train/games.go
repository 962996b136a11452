package train

import (
	"encoding/binary"
	"hash/fnv"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/features"
)

// A game is a main line to learn from.
type game struct {
	start  *board.Position
	past   features.Past
	moves  []board.Move
	source int              // the file that it came from
	id     uint64           // a hash of the start and the moves
	scores [][]engine.Score // by ply, of all legal moves; only if an engine was asked
}

var normalStart = board.Start()

func newGame(start board.Position, past features.Past, moves []board.Move, source int) *game {
	g := &game{start: &normalStart, past: past, moves: moves, source: source}
	if start != normalStart {
		g.start = new(start)
	}
	data := binary.LittleEndian.AppendUint64(nil, start.Hash())
	for _, m := range moves {
		data = binary.LittleEndian.AppendUint16(data, uint16(m))
	}
	h := fnv.New64a()
	h.Write(data)
	g.id = h.Sum64() ^ h.Sum64()>>32
	return g
}

// A sample is a position of a game, with the move that was played there.
type sample struct {
	position board.Position
	past     features.Past
	game     *game
	ply      int
	moves    []board.Move
	played   int
}

// walk visits every stride-th ply of a game from first on, but for forced and
// null moves, which teach nothing.
func (s *sample) walk(g *game, past features.Past, first, stride int, visit func()) {
	s.position, s.past, s.game = *g.start, past, g
	for ply, m := range g.moves {
		if ply == first {
			first += stride
			s.ply, s.moves = ply, s.position.LegalMoves(s.moves[:0])
			if s.played = slices.Index(s.moves, m); s.played >= 0 && len(s.moves) > 1 {
				visit()
			}
		}
		s.past.Note(&s.position, m)
		s.position.Play(m)
	}
}
