// Package tags models the names and values of PGN tags.
//
// A block's tags are coded in two passes. [Coder.BeforeMoves] codes what the moves
// are predicted from: the players, their ratings, the result and the start.
// [Coder.AfterMoves] codes the rest once the moves and clocks are known. Both serve
// both directions. A tail depends on its own head and on earlier tails only,
// so a decoder may stop after any game. docs/tags.md describes the models.
package tags

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
)

// A Tag is a name and the raw text between the quotes. Both may hold any bytes.
type Tag struct{ Name, Value []byte }

// A Summary is what a game's tags say before its moves. Each item is from the
// first tag of its name, in any letter case.
type Summary struct {
	Names           [2]uint64 // hashes of White and Black; 0 if unknown
	Ratings         [2]int    // 0 if unknown
	Base, Increment int       // the time control in seconds; Base is -1 if unknown
	Result          string
	FEN             string
	Variant         string

	schema  *schema
	values  []*value // of schema.early
	news    news
	present fieldSet // known to an encoder only
}

// Facts are what a game's movetext shows.
type Facts struct {
	Start, Final *board.Position // nil if the game cannot be played
	Moves        []board.Move    // the main line
	Clocks       [2]int          // the last ones, in hundredths of a second; -1 if unknown
}

// A Coder codes the tags of one block.
type Coder struct {
	heads  headPass
	tails  tailPass
	budget budget
}

// NewCoder returns a coder for a block of at most limit bytes. Both directions
// must give the same arguments. A cheap coder is several times faster, and
// predicts less well.
func NewCoder(p *Priors, cheap bool, limit int) *Coder {
	return newCoder(cheap, limit, tableBits(cheap, limit), p)
}

func newCoder(cheap bool, limit, tableBits int, p *Priors) *Coder {
	// Each byte is paid for when it is spelled, in a form of up to twice its
	// length, and again when it is used. A change of encoding may add more.
	m := &Coder{budget: budget{bytes: 4 * int64(limit), fields: maxBlockFields}}
	config, counters := mixConfig(cheap, tableBits), p.counters(cheap)
	m.heads.init(config, counters[headPriors], &m.budget, loadWeights(p.pairing))
	m.tails.init(config, counters[tailPriors], &m.budget, &p.book)
	return m
}

// BeforeMoves codes a game's tag names, and the values that its moves are
// predicted from. A decoder passes no tags.
func (m *Coder) BeforeMoves(c *coder.Coder, tags []Tag) *Summary {
	m.budget.admit(tags)
	if m.budget.spent(c) {
		return tagless
	}
	m.heads.c = c
	return m.heads.game(tags)
}

// AfterMoves codes the other values of the game for which BeforeMoves returned
// h, and returns all its tags. A decoder passes no tags, and may use the result
// until its next call.
func (m *Coder) AfterMoves(c *coder.Coder, h *Summary, tags []Tag, facts *Facts) []Tag {
	if h == tagless || m.budget.spent(c) {
		return tags
	}
	m.tails.c = c
	return m.tails.game(h, tags, facts)
}

// Err returns the first error: in an encoder, tags past a limit; in a decoder,
// data that no encoder writes. What is coded from then on is of no use.
func (m *Coder) Err() error { return m.budget.err }
