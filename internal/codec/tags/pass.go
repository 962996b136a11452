package tags

import (
	"math/bits"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// The kinds of value that are mixed.
const (
	kindSchema mix.Kind = iota
	kindGuess
	kindAbsent
	kindKnown
	kindRecent
	kindIndex
	kindText
	kindStop
	kindNear
	kindStep
	kindDigits
	kindDigit
	kindDate
	kindTimeStep
	kindTimePart
	kindID
	kindName
	kindRoute
	kindDistance
	kindRegular
	kindResult
	kindRating
	kindNewRating
	kindImplied
	kindChange
	kindOpening
	kinds
)

func mixConfig(cheap bool, tableBits int) mix.Config {
	return mix.Config{Kinds: int(kinds), Contexts: 9, TableBits: tableBits, Cheap: cheap}
}

// tableBits sizes the counters for a block, as untouched memory is what a small
// file saves most time on.
func tableBits(cheap bool, limit int) int {
	if cheap {
		return min(max(bits.Len(uint(limit))-7, 14), 16)
	}
	return min(max(bits.Len(uint(limit))-1, 16), 20)
}

// A pass is the state of one of the two passes over a block. Its methods take
// the tag to code as want: nil if the game lacks it, and always when decoding.
type pass struct {
	c      *coder.Coder
	mix    *mix.Coder
	cheap  bool
	budget *budget

	memory  map[uint64]*value // the last value seen with each key
	entries int               // in all dictionaries

	// The current game.
	news     news
	previous *value // of the field coded last
	changed  bool   // whether that differs from the game before

	filler
	text []byte // scratch
}

// maxEntries bounds the memory of a pass. Past it, new values are not kept.
const maxEntries = 1 << 16

// news tells how a game differs from the one before.
type news uint8

const (
	newEvent news = 1 << iota
	newRound
)

func (p *pass) init(config mix.Config, priors string, b *budget) {
	p.mix, p.cheap, p.budget = mix.New(config, priors), config.Cheap, b
	p.memory = map[uint64]*value{}
}

func (p *pass) remember(key uint64, v *value) {
	if len(p.memory) < 4*maxEntries {
		p.memory[key] = v
	}
}

// fail marks the data as damaged, and returns a value to go on with.
func (p *pass) fail() *value {
	p.budget.fail(p.c)
	return absent
}

// finish records the value of a field in this game.
func (p *pass) finish(f *field, v *value) {
	if v != absent {
		p.budget.bytes -= int64(len(f.name.text) + len(v.text))
	}
	p.previous, p.changed = v, f.topic.observe(v)
}
