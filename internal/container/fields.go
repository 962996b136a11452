package container

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
)

const checksumSize = 4

var order = binary.LittleEndian

// appendChecksum ends a frame with the checksum of frame[from:].
func appendChecksum(frame []byte, from int) []byte {
	return order.AppendUint32(frame, crc32.ChecksumIEEE(frame[from:]))
}

// fields reads the fields of frames, and sums them as it goes. The first
// error sticks, and from then on every field is zero.
type fields struct {
	r      *bufio.Reader
	file   *io.SectionReader // what r reads from, when that can seek
	offset int64
	sum    uint32
	err    error
}

func fieldsAt(file *io.SectionReader, offset int64) *fields {
	own := io.NewSectionReader(file, 0, file.Size())
	f := &fields{r: bufio.NewReader(own), file: own}
	f.seek(offset)
	return f
}

func fieldsOf(data []byte) *fields {
	return &fields{r: bufio.NewReaderSize(bytes.NewReader(data), min(len(data), maxHeadSize))}
}

func (f *fields) seek(offset int64) {
	_, err := f.file.Seek(offset, io.SeekStart)
	f.fail(err)
	f.r.Reset(f.file)
	f.offset = offset
}

func (f *fields) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// peek returns the next n bytes, or as many as there are.
func (f *fields) peek(n int) string {
	next, err := f.r.Peek(n)
	if err != io.EOF {
		f.fail(err)
	}
	return string(next)
}

func (f *fields) bytes(n int) []byte {
	b := make([]byte, n)
	f.fill(b)
	return b
}

func (f *fields) fill(b []byte) {
	if f.err != nil {
		return
	}
	n, err := io.ReadFull(f.r, b)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		err = ErrTruncated
	}
	if err != nil {
		clear(b)
	}
	f.fail(err)
	f.offset += int64(n)
	f.sum = crc32.Update(f.sum, crc32.IEEETable, b)
}

func (f *fields) uint8() uint8   { return f.bytes(1)[0] }
func (f *fields) uint32() uint32 { return order.Uint32(f.bytes(4)) }
func (f *fields) uint64() uint64 { return order.Uint64(f.bytes(8)) }

// number reads a varint, in its shortest form, that may not exceed limit.
func (f *fields) number(name string, limit int64) int64 {
	var value int64
	for shift := 0; shift < 63 && value <= limit; shift += 7 {
		b := f.uint8()
		value |= int64(b&0x7f) << shift
		if b == 0 && shift > 0 {
			f.fail(flaw(name + " is not in its shortest form"))
			return 0
		}
		if b < 0x80 && value <= limit {
			return value
		}
	}
	f.fail(flaw(name + " is out of range"))
	return 0
}

// expect reads bytes that are known in advance.
func (f *fields) expect(want string, otherwise flaw) {
	next := f.peek(min(len(want), markSize))
	if next != want[:len(next)] || string(f.bytes(len(want))) != want {
		f.fail(otherwise)
	}
}

// beginSum starts the span that the next checksum covers.
func (f *fields) beginSum() { f.sum = 0 }

// checksum reads a checksum and compares it with the span before it.
func (f *fields) checksum() uint32 {
	sum := f.sum
	if f.uint32() != sum {
		f.fail(errChecksum)
	}
	return sum
}

// skipToMark advances to the next byte that may begin a mark, if there is one.
func (f *fields) skipToMark() bool {
	for f.peek(1) != "" && f.err == nil {
		window, _ := f.r.Peek(f.r.Buffered())
		n := bytes.IndexByte(window, magic[0])
		found := n >= 0
		if !found {
			n = len(window)
		}
		f.r.Discard(n) // cannot fail within the buffer
		f.offset += int64(n)
		if found {
			return true
		}
	}
	return false
}
