package block

import (
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/rank"
)

// repeats finds the games that are copies of earlier ones in the block, as in
// files that were merged. Both directions know a game's players and moves
// before its text, so only a game that shares those needs a flag.
type repeats struct {
	latest        map[likeness]int
	asked, copies uint32
}

type likeness struct {
	names   [2]uint64
	players rank.Players
	moves   uint64 // a hash
}

// original notes game number i, and returns the last one like it.
func (r *repeats) original(i int, g *moves.Game) (earlier int, ok bool) {
	if r.latest == nil {
		r.latest = map[likeness]int{}
	}
	l := likeness{g.Names, g.Players, g.Start.Hash()}
	for _, m := range g.Moves {
		l.moves = (l.moves + uint64(m)) * 0x9e3779b97f4a7c15
	}
	earlier, ok = r.latest[l]
	r.latest[l] = i
	return earlier, ok
}

// code codes whether a game's text is that of its original.
func (r *repeats) code(c *coder.Coder, same bool) bool {
	same = c.Bit(same, coder.Prob((2*uint64(r.copies)+1)<<15/uint64(r.asked+1)))
	if r.asked++; same {
		r.copies++
	}
	return same
}
