package train

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/mainline"
	parser "github.com/ccompress/ccompress/internal/game"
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

// A Corpus is the games of some files. A game counts as often as it is read,
// so reading a file twice doubles its weight.
type Corpus struct {
	games []*game
	files int
}

// Read adds the main lines of a PGN file, up to any move that is not legal,
// and returns their number. It passes over games under other rules.
func (c *Corpus) Read(pgn io.Reader) (games int, err error) {
	for parsed, err := range parser.Games(pgn, parser.MainLine) {
		if err != nil {
			return games, err
		}
		if len(parsed.Moves) > 0 && !errors.Is(parsed.Err, parser.ErrOtherRules) {
			g := mainline.Of(parsed)
			past := features.NewPast(g.Players.Ratings, g.Players.Base, g.Players.Increment)
			past.Outcome = features.Outcome(g.Result)
			c.games = append(c.games, newGame(g.Start, past, g.Moves, c.files))
			games++
		}
	}
	c.files++
	return games, nil
}

// split shuffles the games, and holds back one in a hundred, or one in ten of a few.
func (c *Corpus) split(seed uint64) (studied, held []*game) {
	games := slices.Clone(c.games)
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(games), func(i, j int) { games[i], games[j] = games[j], games[i] })
	if len(games) < 20_000 {
		return holdBack(games, 10)
	}
	return holdBack(games, 100)
}

// holdBack goes by a game's moves, so that its copies all fall on one side.
func holdBack(games []*game, oneIn uint64) (studied, held []*game) {
	for _, g := range games {
		if g.id%oneIn == 0 {
			held = append(held, g)
		} else {
			studied = append(studied, g)
		}
	}
	if len(studied) == 0 {
		return held, nil
	}
	return studied, held
}

func distinct(games []*game) (once []*game) {
	seen := map[uint64]bool{}
	for _, g := range games {
		if !seen[g.id] {
			seen[g.id], once = true, append(once, g)
		}
	}
	return once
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
