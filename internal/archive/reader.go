package archive

import (
	"context"
	"io"

	"github.com/ccompress/ccompress/internal/container"
)

// A Reader decompresses a stream of one or more members. It returns only text
// whose checksum it has checked.
type Reader struct {
	decoder decoder
	in      *container.Reader
	size    int64  // of the blocks read so far
	ended   bool   // in has returned an error
	text    []byte // checked, and not yet returned
}

// NewReader reads the first header, and starts the engine that it names.
func NewReader(ctx context.Context, r io.Reader, o Options) (*Reader, error) {
	work, err := newWorkers(ctx, o)
	if err != nil {
		return nil, err
	}
	z := new(Reader)
	z.decoder = decoder{workers: work, source: z.readBlock}
	if z.in, err = container.NewReader(r); err != nil {
		return nil, work.stop(err)
	}
	if err := z.decoder.prepare(z.in.Header()); err != nil {
		return nil, work.stop(err)
	}
	return z, nil
}

// readBlock returns the next task. The last one holds an error or io.EOF.
func (z *Reader) readBlock() *task {
	if z.ended {
		return nil
	}
	block, place, err := z.in.Next()
	if err == nil {
		z.size += int64(block.Size)
		err = z.decoder.allow(z.size)
	}
	t := &task{err: err}
	if err == nil {
		t = z.decoder.newTask(z.in.Header(), block, place)
	}
	z.ended = t.err != nil
	return t
}

// fill makes sure that there is text to return.
func (z *Reader) fill() error {
	for len(z.text) == 0 || z.decoder.err() != nil {
		t := z.decoder.next()
		if t.err != nil {
			return z.decoder.stop(t.err)
		}
		z.text = t.text
	}
	return nil
}

// Read returns io.EOF only at the intact end of an archive. The first error
// sticks.
func (z *Reader) Read(p []byte) (int, error) {
	if err := z.fill(); err != nil {
		return 0, err
	}
	n := copy(p, z.text)
	z.text = z.text[n:]
	return n, nil
}

// WriteTo writes the rest of the text to w, a block at a time.
func (z *Reader) WriteTo(w io.Writer) (written int64, err error) {
	for {
		if err := z.fill(); err == io.EOF {
			return written, nil
		} else if err != nil {
			return written, err
		}
		n, err := writeAll(w, z.text)
		written += int64(n)
		if z.text = z.text[n:]; err != nil {
			return written, z.decoder.stop(err)
		}
	}
}

func writeAll(w io.Writer, p []byte) (int, error) {
	n, err := w.Write(p)
	if err == nil && n < len(p) {
		err = io.ErrShortWrite
	}
	return n, err
}

// UnfinishedAppend reports, after io.EOF, whether the archive ended in one.
func (z *Reader) UnfinishedAppend() bool { return z.in.UnfinishedAppend() }

// Close stops the work. It leaves the underlying reader open.
func (z *Reader) Close() error {
	z.decoder.stop(errClosed)
	return nil
}
