package turbo

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// A list is a series of strings, and a pack is a list as a payload stores it:
// each string ends with a terminator, and all go through zstd if that is shorter.
const (
	terminator = 0x1e
	escape     = 0x1f // the next byte is an ordinary one
)

// A list holds strings by number.
type list struct {
	text []byte
	ends []int32
}

func (l *list) reset()   { l.text, l.ends = l.text[:0], l.ends[:0] }
func (l *list) len() int { return len(l.ends) }

func (l *list) add(s []byte) {
	l.text = append(l.text, s...)
	l.ends = append(l.ends, int32(len(l.text)))
}

func (l *list) start(i int) int {
	if i == 0 {
		return 0
	}
	return int(l.ends[i-1])
}

func (l *list) at(i int) []byte { return l.text[l.start(i):l.ends[i]:l.ends[i]] }

// A dictionary is a list that holds each string once.
type dictionary struct {
	list
	numbers map[string]int32
}

func (d *dictionary) reset() {
	d.list.reset()
	clear(d.numbers)
}

// number returns a string's number, and adds it if it is new. The string of the
// number guess is tried first.
func (d *dictionary) number(s []byte, guess int32) int32 {
	if uint(guess) < uint(d.len()) && bytes.Equal(d.at(int(guess)), s) {
		return guess
	}
	n, ok := d.numbers[string(s)]
	if !ok {
		if d.numbers == nil {
			d.numbers = map[string]int32{}
		}
		n = int32(d.len())
		d.numbers[string(s)] = n
		d.add(s)
	}
	return n
}

// truncate drops all but the first n strings, of which there is at least one.
func (d *dictionary) truncate(n int) {
	for i := n; i < d.len(); i++ {
		delete(d.numbers, string(d.at(i)))
	}
	d.text, d.ends = d.text[:d.ends[n-1]], d.ends[:n]
}

// A packer writes packs.
type packer struct {
	joined, frame []byte
	encoders      [zstd.SpeedBestCompression + 1]*zstd.Encoder
}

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
	p.joined = p.joined[:0]
	plain := bytes.IndexByte(l.text, terminator) < 0 && bytes.IndexByte(l.text, escape) < 0
	for i := range l.len() {
		if plain {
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
	const shortestWorthTrying = 48
	if len(p.joined) >= shortestWorthTrying {
		if frame := p.compress(p.joined, zstd.SpeedBetterCompression); len(frame)+2 < len(p.joined) {
			return appendSection(binary.AppendUvarint(dst, uint64(len(p.joined))), frame)
		}
	}
	return appendSection(append(dst, 0), p.joined)
}

// A pack is a list that has not been read yet.
type pack struct {
	size int // of the joined strings, or 0 if data is them
	data []byte
}

// An unpacker reads a block's packs, and bounds what they add up to.
type unpacker struct {
	bytesLeft, stringsLeft int
	decoder                *zstd.Decoder
}

// reset allows what a block of a size and so many games may need.
func (u *unpacker) reset(size, games int) {
	u.bytesLeft, u.stringsLeft = 2*size+games+1024, size/8+games+1024
}

func (u *unpacker) unpack(l *list, p pack) error {
	l.reset()
	if u.bytesLeft -= max(p.size, len(p.data)); u.bytesLeft < 0 {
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
	for plain := bytes.IndexByte(joined, escape) < 0; len(joined) > 0; {
		end := bytes.IndexByte(joined, terminator)
		if !plain {
			end = bytes.IndexAny(joined, string(rune(terminator))+string(rune(escape)))
		}
		if end >= 0 && joined[end] == escape && end+2 < len(joined) {
			c := joined[end+1]
			l.text, joined = append(append(l.text, joined[:end]...), c), joined[end+2:]
			continue
		}
		if u.stringsLeft--; end < 0 || joined[end] == escape || u.stringsLeft < 0 {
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
