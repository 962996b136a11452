// Package rans is the entropy coder of the turbo codec: range asymmetric
// numeral systems (rANS) with static tables. docs/turbo.md has the arithmetic.
//
// rANS decodes in the reverse order of encoding, and a block's tables are not
// known until all its symbols are. So an encoder first records its symbols,
// then writes the tables, and then writes any runs of the record as streams.
package rans

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// low is the least state of a decoder that has words left to read. States stay
// below low<<32.
const low = 1 << 24

// A Coder records symbols after [Coder.Record], and decodes them after
// [Coder.ReadTables]. Its methods take a value when recording and return it when
// decoding, so that one function can describe both. Damaged input decodes to
// arbitrary symbols.
type Coder struct {
	Decoder
	tables []Table // by context

	recording bool
	steps     []step
	counts    []Counts
	rawBits   []int64 // by context
}

// A step is a symbol of a context, or else a span that is already known.
type step struct {
	context uint16
	span
}

const noContext = 1<<16 - 1

// Record starts a record of symbols in so many contexts.
func (c *Coder) Record(contexts int) {
	c.recording, c.steps = true, c.steps[:0]
	c.counts = append(c.counts[:0], make([]Counts, contexts)...)
	c.rawBits = append(c.rawBits[:0], make([]int64, contexts)...)
}

// Recording reports whether c encodes.
func (c *Coder) Recording() bool { return c.recording }

// Len returns the number of steps in the record.
func (c *Coder) Len() int { return len(c.steps) }

// Put records a symbol of a table that is not the block's own.
func (c *Coder) Put(t *Table, symbol int) {
	c.steps = append(c.steps, step{noContext, t.spans[uint8(symbol)]})
}

// Bits codes the n lowest bits of a value at their face cost.
func (c *Coder) Bits(n int, value int64) (result int64) {
	for n > 0 {
		width := min(n, Precision)
		n -= width
		spare := uint(Precision-width) & 15
		part := uint16(value>>(n&63)) << spare % slots
		if c.recording {
			c.steps = append(c.steps, step{noContext, span{part, 1 << spare}})
		} else {
			part = uint16(c.state%slots) >> spare << spare
			c.advance(span{part, 1 << spare})
			c.Refill()
		}
		result = result<<(width&63) | int64(part>>spare)
	}
	return result
}

// Numbers below direct are symbols. The symbol of any other gives its length
// and its three highest bits, and the rest follow raw.
const direct = 32

// Number codes a value from 0 to 1<<61 - 1.
func (c *Coder) Number(context int, value int64) int64 {
	if c.recording {
		c.record(context, value)
		return value
	}
	symbol := c.Symbol(&c.tables[context])
	c.Refill()
	if symbol < direct {
		return int64(symbol)
	}
	n := symbol/4 - 5
	return int64(4|symbol&3)<<(n&63) | c.Bits(n, 0)
}

func (c *Coder) record(context int, value int64) {
	symbol, n := uint8(value), 0
	if value >= direct {
		n = bits.Len64(uint64(value)) - 3
		symbol = uint8(4*(n+5)) | uint8(value>>n&3)
	}
	c.counts[context][symbol]++
	c.steps = append(c.steps, step{uint16(context), span{start: uint16(symbol)}})
	if n > 0 {
		c.rawBits[context] += int64(n)
		c.Bits(n, value)
	}
}

// Int is Number for a value below 1<<30. A greater one decodes as that limit.
func (c *Coder) Int(context, value int) int { return int(min(c.Number(context, int64(value)), 1<<30)) }

// Cost estimates the bytes that the numbers recorded in a range of contexts
// take, with their tables.
func (c *Coder) Cost(from, to int) int {
	var cost int64
	for i := from; i < to; i++ {
		cost += c.counts[i].cost() + c.rawBits[i]<<8
	}
	return int(cost >> 11)
}

// AppendTables ends a record. It appends a bitmap of the contexts that were
// used, and a table for each.
func (c *Coder) AppendTables(dst []byte) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, (len(c.counts)+7)/8)...)
	for i := range c.counts {
		if _, used := c.counts[i].used(); len(used) > 0 {
			dst[start+i/8] |= 1 << (i % 8)
			dst = c.counts[i].AppendTable(dst)
		}
	}
	c.ReadTables(dst[start:], len(c.counts))
	return dst
}

// ReadTables reads what AppendTables wrote, and returns what follows it.
func (c *Coder) ReadTables(data []byte, contexts int) (rest []byte, ok bool) {
	c.recording, c.tables = false, slices.Grow(c.tables[:0], contexts)[:contexts]
	if len(data) < (contexts+7)/8 {
		return nil, false
	}
	rest = data[(contexts+7)/8:]
	for i := range c.tables {
		if data[i/8]>>(i%8)&1 == 0 {
			c.tables[i].setCertain(0)
		} else if rest, ok = c.tables[i].Read(rest); !ok {
			return nil, false
		}
	}
	return rest, true
}

// AppendStream appends the stream of a range of the record's steps.
func (c *Coder) AppendStream(dst []byte, from, to int) []byte {
	// Starting from 0, and not from low, saves each stream two bytes.
	start, state := len(dst), uint64(0)
	for _, step := range slices.Backward(c.steps[from:to]) {
		if step.context != noContext {
			step.span = c.tables[step.context].spans[uint8(step.start)]
		}
		size := uint64(step.size)
		if state >= size*(low<<32/slots) {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(state))
			state >>= 32
		}
		state = state/size*slots + state%size + uint64(step.start)
	}
	for ; state > 0; state >>= 8 {
		dst = append(dst, byte(state))
	}
	slices.Reverse(dst[start:])
	return dst
}

// A Decoder reads one stream.
type Decoder struct {
	state uint64
	words []byte
}

// Start begins to decode a stream.
func (d *Decoder) Start(stream []byte) {
	head := len(stream) % 4
	d.state, d.words = 0, stream[head:]
	for _, b := range stream[:head] {
		d.state = d.state<<8 | uint64(b)
	}
	d.Refill()
}

// Symbol decodes a symbol. A call of Refill must follow; the two are apart so
// that the compiler inlines them.
func (d *Decoder) Symbol(t *Table) int {
	symbol := t.symbols[d.state%slots]
	d.advance(t.spans[symbol])
	return int(symbol)
}

func (d *Decoder) advance(s span) {
	d.state = d.state/slots*uint64(s.size) + d.state%slots - uint64(s.start)
}

// Refill reads a word if the state has room for it.
func (d *Decoder) Refill() {
	if d.state < low && len(d.words) >= 4 {
		d.state = d.state<<32 | uint64(binary.BigEndian.Uint32(d.words))
		d.words = d.words[4:]
	}
}

// Done reports whether the stream has been decoded exactly to its end.
func (d *Decoder) Done() bool { return d.state == 0 && len(d.words) == 0 }
