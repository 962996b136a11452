// Package tags models the names and values of PGN tags.
//
// A block's tags are coded in two passes. [Model.Head] codes what the moves
// are predicted from: the players, their ratings, the result and the start.
// [Model.Tail] codes the rest once the moves and clocks are known. Both serve
// both directions. A tail depends on its own head and on earlier tails only,
// so a decoder may stop after any game. docs/tags.md describes the models.
package tags

import (
	"errors"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
)

// The caller keeps within these limits. Games without tags do not count.
const (
	MaxName       = 255
	MaxValue      = 4096
	MaxTags       = 256 // in one game
	MaxBlockTags  = 1 << 18
	MaxBlockGames = 1 << 15
)

var errDamaged = errors.New("invalid tags")

// A Tag is a name and the raw text between the quotes. Both may hold any bytes.
type Tag struct{ Name, Value []byte }

// A Head is what a game's tags say before its moves. Each item is from the
// first tag of its name, in any letter case.
type Head struct {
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

// A Model codes the tags of one block.
type Model struct {
	heads  headPass
	tails  tailPass
	budget budget
}

// New returns a model for a block of at most limit bytes. Both directions must
// give the same limit. A cheap model is several times faster, and predicts less well.
func New(cheap bool, limit int) *Model {
	return newModel(cheap, limit, tableBits(cheap, limit), readPriors(embeddedPriors))
}

func newModel(cheap bool, limit, tableBits int, p *priors) *Model {
	// Each byte is paid for when it is spelled, in a form of up to twice its
	// length, and again when it is used. A change of encoding may add more.
	m := &Model{budget: budget{bytes: 4 * int64(limit), fields: maxBlockFields}}
	config, counters := mixConfig(cheap, tableBits), p.counters(cheap)
	m.heads.init(config, counters[headPriors], &m.budget, loadWeights(p.pairing))
	m.tails.init(config, counters[tailPriors], &m.budget, &p.book)
	return m
}

// Head codes the first part of a game's tags. A decoder passes no tags.
func (m *Model) Head(c *coder.Coder, tags []Tag) *Head {
	if m.budget.spent(c) {
		return tagless
	}
	m.heads.c = c
	return m.heads.game(tags)
}

// Tail codes the rest of the game whose head is h, and returns all its tags.
// A decoder passes no tags, and may use the result until its next call.
func (m *Model) Tail(c *coder.Coder, h *Head, tags []Tag, facts *Facts) []Tag {
	if h == tagless || m.budget.spent(c) {
		return nil
	}
	m.tails.c = c
	return m.tails.game(h, tags, facts)
}

// Err reports whether a decoder has met data that no encoder writes.
func (m *Model) Err() error {
	if m.budget.damaged {
		return errDamaged
	}
	return nil
}

// A budget bounds the time and memory that damaged data can cost a decoder.
type budget struct {
	bytes   int64
	fields  int
	damaged bool
}

const maxBlockFields = 2*MaxBlockTags + spareFields*MaxBlockGames

// spent reports whether a decoder must stop.
func (b *budget) spent(c *coder.Coder) bool {
	if c.Decoding() && (b.bytes < 0 || b.fields < 0 || c.Overrun()) {
		b.damaged = true
	}
	return b.damaged
}
