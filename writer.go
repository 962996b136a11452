package ccompress

import (
	"cmp"
	"io"

	"github.com/ccompress/ccompress/internal/archive"
)

// A Writer compresses what is written to it. Its first error sticks, and stops
// its goroutines and engines.
type Writer struct {
	settings settings
	current  *archive.Writer
	err      error // of Reset, if current is nil
}

// NewWriter returns a Writer that writes an archive to w. The archive is
// complete only when Close has returned nil; until then, other goroutines may
// be writing to w, one at a time. With [Engine], it fails if no engine starts.
func NewWriter(w io.Writer, options ...Option) (*Writer, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	z := &Writer{settings: s}
	if err := z.Reset(w); err != nil {
		return nil, err
	}
	return z, nil
}

// Write compresses p. How the text is divided among calls does not change the
// archive.
func (z *Writer) Write(p []byte) (int, error) {
	if z.current == nil {
		return 0, cmp.Or(z.err, errNotReset)
	}
	return z.current.Write(p)
}

// ReadFrom compresses the rest of r. It spares [io.Copy] a copy. An error of r
// does not stick.
func (z *Writer) ReadFrom(r io.Reader) (int64, error) {
	if z.current == nil {
		return 0, cmp.Or(z.err, errNotReset)
	}
	return z.current.ReadFrom(r)
}

// Close completes the archive. It does not close the underlying writer.
func (z *Writer) Close() error {
	if z.current == nil {
		return cmp.Or(z.err, errNotReset)
	}
	return z.current.Close()
}

// Warning reports, after Close has returned nil, a failure of the codec that the
// Writer got past by storing blocks as they are. The archive is intact, but
// larger than it should be.
func (z *Writer) Warning() error {
	if z.current == nil {
		return nil
	}
	return z.current.Stats().Warning()
}

// Abort stops the Writer's goroutines and engines, and leaves the archive
// incomplete. Call it when the input fails: Close would make an intact archive
// of the part that was written. After Close it does nothing, so it can be deferred.
func (z *Writer) Abort() {
	if z.current != nil {
		z.current.Abort()
	}
}

// Reset aborts the current archive, if it is not closed, and begins another in
// w with the same options. It also readies a zero Writer, with the default
// options.
func (z *Writer) Reset(w io.Writer) error {
	z.Abort()
	z.current, z.err = archive.NewWriter(z.settings.context(), w, z.settings.Options)
	return z.err
}
