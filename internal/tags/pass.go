package tags

import (
	"math/bits"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/mix"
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
	mix    *mix.Model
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
	p.budget.damaged = true
	return absent
}

// finish records the value of a field in this game.
func (p *pass) finish(f *field, v *value) {
	if v != absent {
		p.budget.bytes -= int64(len(f.name.text) + len(v.text))
	}
	p.previous, p.changed = v, f.topic.observe(v)
}

// A value is a tag's text, or its absence.
type value struct {
	text string
	hash uint64
	// borrowed marks text that was built from other facts of its game, and so
	// is no guess for another game.
	borrowed bool
}

var absent = &value{hash: 1}

func newValue(text string) *value { return &value{text: text, hash: mix.HashText(text)} }

func (v *value) is(want *Tag) bool {
	if want == nil || v == absent {
		return want == nil && v == absent
	}
	return v.text == string(want.Value)
}

func textOf(want *Tag) []byte {
	if want == nil {
		return nil
	}
	return want.Value
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func abs[T int | int64](x T) T { return max(x, -x) }

func clamp[T int | int64](x, limit T) T { return max(-limit, min(limit, x)) }

// length returns the bit length of a number's size.
func length[T int | int64](x T) uint64 { return uint64(bits.Len64(uint64(abs(x)))) }

// scale is a logarithm with two steps an octave, exact up to 4 and at most 15.
func scale(x int) int { return signedScale(x) - 15 }

// signedScale maps any number to 0..30, with 15 for zero.
func signedScale(x int) int { return int(scales[clamp(x, 255)+255]) }

var scales = func() (scales [511]uint8) {
	for x := range 256 {
		s := x
		if n := bits.Len(uint(x)); x >= 4 {
			s = 2*n - 2 + x>>(n-2)&1
		}
		scales[255+x], scales[255-x] = uint8(15+s), uint8(15-s)
	}
	return scales
}()

// A record tracks how wrong each of a few predictions has been of late.
type record [6]uint16

// best returns the prediction with the least error, and that error in bits.
func (r *record) best(n int) (index int, miss uint64) {
	for i := range n {
		if r[i] < r[index] {
			index = i
		}
	}
	return index, uint64(r[index] >> 8)
}

func (r *record) note(i int, miss int64) { r[i] += uint16(length(miss))<<5 - r[i]>>3 }
