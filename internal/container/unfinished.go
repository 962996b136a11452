package container

import (
	"bufio"
	"bytes"
	"hash/crc32"
	"io"
	"strings"
)

// skipUnfinished reads to the end of an append that was never committed. An
// archive that was joined on behind it must not vanish with it, and one that
// was merely part of its input must not count as such.
func (r *Reader) skipUnfinished() error {
	place := Place{part: "unfinished append", Offset: r.in.offset}
	rest := r.in.skipOwnFrames()
	if r.in.err != nil {
		return r.in.err
	}
	in := &fields{r: bufio.NewReader(io.MultiReader(bytes.NewReader(rest), r.in.r))}
	for ; in.skipToMark(); in.uint8() {
		if next := in.peek(maxHeaderSize); strings.HasPrefix(next, magic) {
			header := fieldsOf([]byte(next))
			if header.header(); header.err == nil {
				return place.Damaged("another archive follows it")
			}
		}
	}
	if in.err != nil {
		return in.err
	}
	r.unfinished = true
	return io.EOF
}

// skipOwnFrames advances past the header and the blocks of an unfinished
// append. It returns the bytes that it has read and that may not be the
// append's own.
func (f *fields) skipOwnFrames() []byte {
	f.bytes(markSize)
	header := fieldsOf([]byte(f.peek(maxHeaderSize)))
	if header.settings(); header.err != nil {
		return nil
	}
	f.bytes(int(header.offset))
	for first := true; f.err == nil; first = false {
		head := fieldsOf([]byte(f.peek(maxHeadSize)))
		fr, payloadSize := head.frameHead(first)
		if head.err != nil {
			break
		}
		data, err := io.ReadAll(io.LimitReader(f.r, fr.length))
		f.fail(err)
		if int64(len(data)) < fr.length {
			if fr.mayQuote(payloadSize, head.peek(1)) && fr.isOnlyText(data[head.offset:], payloadSize) {
				return nil
			}
			return data
		}
		if end := len(data) - checksumSize; crc32.ChecksumIEEE(data[:end]) != order.Uint32(data[end:]) {
			return data
		}
	}
	return nil
}

// isOnlyText reports whether rest, which runs from the start of a payload
// to the end of the file, is that payload cut short. The text's check proves it
// if all of a stored text is there. Otherwise it is taken to be, unless a
// whole member ends the file or comes before another unfinished append.
func (b *Block) isOnlyText(rest []byte, payloadSize int) bool {
	if len(rest) >= payloadSize && b.isStored(payloadSize, string(rest[:min(len(rest), 1)])) {
		return b.Holds(rest[payloadSize-b.Size : payloadSize])
	}
	file := io.NewSectionReader(bytes.NewReader(rest), 0, int64(len(rest)))
	for _, end := range []int{len(rest), bytes.LastIndex(rest, []byte(pendingMark))} {
		if _, err := readMemberBefore(file, int64(max(end, 0)), withoutBlocks); err == nil {
			return false
		}
	}
	return true
}
