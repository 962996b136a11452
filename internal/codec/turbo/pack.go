package turbo

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// A pack is a list as a payload stores it: each string ends with a terminator,
// and all go through zstd if that is shorter.
const (
	terminator = 0x1e
	escape     = 0x1f // the next byte is an ordinary one
)

// An allowance bounds what a block's packs add up to, and so a decoder's memory.
// The games' texts alone always fit.
type allowance struct{ bytes, strings int }

func allowanceFor(size, games int) allowance {
	return allowance{2*size + games + 1024, size/8 + games + 1024}
}

func (a allowance) holds() bool { return a.bytes >= 0 && a.strings >= 0 }

// A packer writes packs.
type packer struct {
	allowance     allowance
	blockSize     int
	joined, frame []byte
	encoders      [zstd.SpeedBestCompression + 1]*zstd.Encoder
}

func (p *packer) reset(size, games int) { p.allowance, p.blockSize = allowanceFor(size, games), size }

// compress returns a zstd frame, which is valid until the next call.
func (p *packer) compress(text []byte, level zstd.EncoderLevel) []byte {
	if p.encoders[level] == nil {
		// Only wrong options give an error.
		p.encoders[level], _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true), zstd.WithWindowSize(4<<20), zstd.WithLowerEncoderMem(true))
	}
	p.frame = p.encoders[level].EncodeAll(text, p.frame[:0])
	return p.frame
}

func (p *packer) appendPack(dst []byte, l *list) []byte {
	p.joined = slices.Grow(p.joined[:0], len(l.text)+l.len())
	noEscapes := bytes.IndexByte(l.text, terminator) < 0 && bytes.IndexByte(l.text, escape) < 0
	for i := range l.len() {
		if noEscapes {
			p.joined = append(p.joined, l.at(i)...)
		} else {
			for _, c := range l.at(i) {
				if c == terminator || c == escape {
					p.joined = append(p.joined, escape)
				}
				p.joined = append(p.joined, c)
			}
		}
		p.joined = append(p.joined, terminator)
	}
	p.allowance.bytes -= len(p.joined)
	p.allowance.strings -= l.len()
	const shortestWorthTrying = 24
	if len(p.joined) >= shortestWorthTrying {
		if frame := p.bestFrame(); len(frame)+2 < len(p.joined) {
			return appendSection(binary.AppendUvarint(dst, uint64(len(p.joined))), frame)
		}
	}
	return appendSection(append(dst, 0), p.joined)
}

// bestFrame compresses p.joined, with more effort if that is much of the block.
// The highest level is quick, and gains most, on text that repeats itself.
func (p *packer) bestFrame() []byte {
	const repetitive = 6
	frame := p.compress(p.joined, zstd.SpeedDefault)
	switch {
	case len(p.joined) < max(p.blockSize/4, 128<<10):
		return frame
	case len(frame) < len(p.joined)/repetitive:
		return p.compress(p.joined, zstd.SpeedBestCompression)
	}
	return p.compress(p.joined, zstd.SpeedBetterCompression)
}

// A pack is a list that has not been read yet.
type pack struct {
	size int // of the joined strings, or 0 if data is them
	data []byte
}

// An unpacker reads a block's packs.
type unpacker struct {
	allowance allowance
	decoder   *zstd.Decoder
}

func (u *unpacker) unpack(l *list, p pack) error {
	l.reset()
	if u.allowance.bytes -= cmp.Or(p.size, len(p.data)); !u.allowance.holds() {
		return damaged("strings are too long")
	}
	joined := p.data
	if p.size > 0 {
		if u.decoder == nil {
			// Only wrong options give an error.
			u.decoder, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(4*MaxSize))
		}
		const fastPathRoom = 16 // for the library's wide copies
		l.text = slices.Grow(l.text, p.size+fastPathRoom)
		var err error
		if joined, err = u.decoder.DecodeAll(p.data, l.text[:0:p.size+fastPathRoom]); err != nil || len(joined) != p.size {
			return damaged("zstd frame")
		}
	}
	// The strings close up in place, over the terminators and escapes.
	for noEscapes := bytes.IndexByte(joined, escape) < 0; len(joined) > 0; {
		end := bytes.IndexByte(joined, terminator)
		if !noEscapes {
			end = bytes.IndexAny(joined, string(rune(terminator))+string(rune(escape)))
		}
		if end >= 0 && joined[end] == escape && end+2 < len(joined) {
			c := joined[end+1]
			l.text, joined = append(append(l.text, joined[:end]...), c), joined[end+2:]
			continue
		}
		if u.allowance.strings--; end < 0 || joined[end] == escape || !u.allowance.holds() {
			return damaged("strings")
		}
		l.add(joined[:end])
		joined = joined[end+1:]
	}
	return nil
}

func appendSection(dst, section []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(section))), section...)
}

// A cursor takes fields off the front of a payload. After one that is cut short
// or out of range, it is bad and gives zeros.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) number(limit int) int {
	value, n := binary.Uvarint(c.rest)
	if c.bad = c.bad || n <= 0 || value > uint64(limit); c.bad {
		return 0
	}
	c.rest = c.rest[n:]
	return int(value)
}

func (c *cursor) section() (section []byte) {
	n := c.number(len(c.rest))
	if c.bad = c.bad || n > len(c.rest); !c.bad {
		section, c.rest = c.rest[:n], c.rest[n:]
	}
	return section
}

func (c *cursor) pack() pack { return pack{c.number(4 * MaxSize), c.section()} }
