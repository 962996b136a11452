// Package unpack reads the PGN inside gzip, bzip2, xz and zstd streams and zip
// and tar files, in any nesting. It tells them apart by their first bytes.
//
// What it cannot read, or finds cut short, is always an error, since the user
// may delete a file once it has been read.
package unpack

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/ccompress/ccompress/internal/files/spool"
)

const (
	bufferSize = 64 << 10
	maxLayers  = 8 // a gzip or zip file can be made to hold itself
)

// A Reader gives a file's content without its packing. Of a zip or tar file, it
// gives the PGN files one after the other, each starting on a new line.
type Reader struct {
	// Packed reports whether there was anything to unpack.
	Packed bool

	// Skipped counts the files so far that were left out for not being PGN.
	Skipped      int
	FirstSkipped string

	content io.Reader
	convert func(io.Reader) io.Reader // for each file of a bundle
	closers closers
}

// NewReader unpacks the file of a name, whose bytes r gives. Plain content
// passes through, unless the name says that it is packed.
//
// A zip file is read from its end. If whole is not nil, it must give the same
// bytes as r; otherwise a zip file is copied to a temporary file.
//
// Each file of a zip or tar file is read through convert before they are joined.
func NewReader(r *bufio.Reader, name string, whole *io.SectionReader, convert func(io.Reader) io.Reader) (*Reader, error) {
	z := &Reader{convert: convert}
	content, err := z.open(r, name, whole, 0, &z.closers)
	if err == nil {
		_, err = content.Peek(1)
	}
	if err != nil && err != io.EOF {
		z.Close()
		return nil, err
	}
	z.content = content
	return z, nil
}

func (z *Reader) Read(p []byte) (int, error) { return z.content.Read(p) }

// Close frees the decoders and temporary files. It does not close the source.
func (z *Reader) Close() error { return z.closers.Close() }

type closers []io.Closer

func (c *closers) Close() (err error) {
	for _, closer := range *c {
		err = errors.Join(err, closer.Close())
	}
	*c = nil
	return err
}

// open takes off the layers of packing from the given one on, and adds what
// must be closed to opened.
func (z *Reader) open(r *bufio.Reader, name string, whole *io.SectionReader, layer int, opened *closers) (*bufio.Reader, error) {
	format, err := Detect(r)
	if err != nil {
		return nil, err
	}
	inner, named := cutSuffix(name)
	switch unreadable := cmp.Or(format, named); {
	case unreadable == nil:
		return r, nil
	case format == nil && (named.Readable() || named == CCZ):
		return nil, fmt.Errorf("not in the %s format", named.Name)
	case unreadable == CCZ:
		return nil, errors.New("this is a ccompress archive: decompress it first")
	case !unreadable.Readable():
		return nil, fmt.Errorf("cannot unpack %s data: unpack it with its own program first", unreadable.Name)
	case layer == maxLayers:
		return nil, fmt.Errorf("packed more than %d times over", maxLayers)
	}
	z.Packed = true
	if format.bundle {
		next, err := listEntries(format, r, whole, opened)
		if err != nil {
			return nil, format.describe(err)
		}
		j := &joiner{reader: z, format: format, next: next, layer: layer + 1}
		*opened = append(*opened, &j.opened)
		return bufio.NewReaderSize(j, bufferSize), nil
	}
	stream, err := format.open(r)
	if err != nil {
		return nil, format.describe(err)
	}
	*opened = append(*opened, stream)
	return z.open(bufio.NewReaderSize(&stickyReader{Reader: describingReader{stream, format}}, bufferSize), inner, nil, layer+1, opened)
}

func listEntries(format *Format, r *bufio.Reader, whole *io.SectionReader, opened *closers) (entries, error) {
	if format == Tar {
		return tarEntries(r), nil
	}
	if whole == nil {
		copied, err := spool.Copy(r)
		if err != nil {
			return nil, err
		}
		*opened = append(*opened, copied)
		whole = copied.Contents()
	}
	return zipEntries(whole)
}

// A stickyReader repeats its first error, which a bufio.Reader reports only once.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}
