package block

import (
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/rank"
)

// duplicates finds the games that are copies of earlier ones in the block, as in
// files that were merged. Both directions know a game's players and moves
// before its text, so only a game that shares those needs a flag.
type duplicates struct {
	latest        map[fingerprint]int
	asked, copies uint32
}

type fingerprint struct {
	names   [2]uint64
	players rank.Players
	moves   uint64 // a hash
}

// original notes game number i, and returns the last one like it.
func (d *duplicates) original(i int, g *moves.Game) (earlier int, ok bool) {
	if d.latest == nil {
		d.latest = map[fingerprint]int{}
	}
	f := fingerprint{g.Names, g.Players, g.Start.Hash()}
	for _, m := range g.Moves {
		f.moves = (f.moves + uint64(m)) * mix.Golden
	}
	earlier, ok = d.latest[f]
	d.latest[f] = i
	return earlier, ok
}

// code codes whether a game's text is that of its original.
func (d *duplicates) code(c *coder.Coder, same bool) bool {
	same = c.Bit(same, coder.Prob((2*uint64(d.copies)+1)<<15/uint64(d.asked+1)))
	if d.asked++; same {
		d.copies++
	}
	return same
}
