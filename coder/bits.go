package coder

import "slices"

// Bits is a growing sequence of bits, packed into bytes from the most
// significant bit down. The zero value is empty and ready for use.
type Bits struct {
	data []byte
	size int
}

// NewBits returns the bits of data. It does not copy data, and never changes it.
func NewBits(data []byte) *Bits {
	return &Bits{data: slices.Clip(data), size: 8 * len(data)}
}

// Size returns the number of bits.
func (b *Bits) Size() int { return b.size }

// Bytes returns the bits, with zeros to fill the last byte. The result is valid
// until the next call of Append.
func (b *Bits) Bytes() []byte { return b.data }

// Append adds the low n bits of v, highest first. n is at most 64.
func (b *Bits) Append(v uint64, n int) {
	for n > 0 {
		free := 8 - b.size%8
		if free == 8 {
			b.data = append(b.data, 0)
		}
		take := min(n, free)
		n -= take
		b.data[len(b.data)-1] |= byte(v>>n&(1<<take-1)) << (free - take)
		b.size += take
	}
}

// Get returns the n bits that begin at offset, as Append took them. n is at most
// 64. Bits past the end are zero, so a reader can compare its offset with Size
// once, when it has finished.
func (b *Bits) Get(offset, n int) (v uint64) {
	for n > 0 {
		left := 8 - offset%8
		take := min(n, left)
		v <<= take
		if i := offset / 8; i < len(b.data) {
			v |= uint64(b.data[i]>>(left-take)) & (1<<take - 1)
		}
		offset += take
		n -= take
	}
	return v
}
