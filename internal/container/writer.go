package container

import (
	"cmp"
	"fmt"
	"io"
)

// A Writer writes one member. Each block goes out at once, in one Write.
type Writer struct {
	w      io.Writer
	member *indexBuilder
	buf    []byte
}

// NewWriter returns a Writer that writes nothing until its first block.
func NewWriter(w io.Writer, h Header) (*Writer, error) {
	if err := cmp.Or(h.Validate(), h.checkEngine()); err != nil {
		return nil, err
	}
	return &Writer{w: w, member: newIndexBuilder(h)}, nil
}

// WriteBlock adds a block, which may be the last. A member has at least one,
// if need be empty.
func (w *Writer) WriteBlock(b *Block, last bool) error {
	fr := frame{Block: *b, link: w.member.link}
	if fr.link.blocks == maxBlocks {
		return fmt.Errorf("an archive holds at most %d blocks: use a larger block size", maxBlocks)
	}
	if !b.withinLimits() || b.Coding != w.member.header.Coding {
		return fmt.Errorf("internal error: no reader would accept block %d", fr.link.blocks+1)
	}
	w.buf = w.buf[:0]
	if fr.link.blocks == 0 {
		w.buf = append(append(w.buf, magic...), w.member.header.settings()...)
		fr.sole = last && b.Size <= maxSoleSize && len(b.Extension) == 0
	}
	w.buf = fr.appendTo(w.buf)
	w.member.add(&fr)
	return w.write(w.buf)
}

// End ends the member after its last block, and returns its length.
func (w *Writer) End() (int64, error) {
	ending := w.member.ending()
	return w.member.length + int64(len(ending)), w.write(ending)
}

// Payloads returns the total length of the payloads in the member.
func (w *Writer) Payloads() int64 { return w.member.payloads }

func (w *Writer) write(p []byte) error {
	n, err := w.w.Write(p)
	if err == nil && n < len(p) {
		return io.ErrShortWrite
	}
	return err
}
