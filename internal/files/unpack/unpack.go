// Package unpack reads gzip, bzip2, xz and zstd streams, which it tells apart
// by their first bytes. A stream that is cut short is always an error, since
// the user may delete it once it has been read.
package unpack

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// A Format is a general-purpose compressor's format.
type Format struct {
	Name string

	suffix  string
	matches func(start []byte) bool
	open    func(*bufio.Reader) (io.ReadCloser, error)
}

var formats = []*Format{
	{"gzip", ".gz", isGzip, openGzip},
	{"bzip2", ".bz2", isBzip2, openBzip2},
	{"xz", ".xz", isXZ, openXZ},
	{"zstd", ".zst", isZstd, openZstd},
}

// maxWindow is the most history that a stream may ask for: that of zstd --long=31.
const maxWindow = 1 << 31

// Detect returns the format that r's next bytes show, or nil. It consumes nothing.
func Detect(r *bufio.Reader) (*Format, error) {
	start, err := r.Peek(10)
	if err != nil && err != io.EOF {
		return nil, err
	}
	for _, f := range formats {
		if f.matches(start) {
			return f, nil
		}
	}
	return nil, nil
}

// CutSuffix returns a file name without its format's suffix, in any letter
// case, and the format. Without such a suffix it returns name and nil.
func CutSuffix(name string) (string, *Format) {
	for _, f := range formats {
		if n := len(name) - len(f.suffix); n > 0 && strings.EqualFold(name[n:], f.suffix) {
			return name[:n], f
		}
	}
	return name, nil
}

// NewReader unpacks r, which may hold several streams of the format in a row.
// Closing the result does not close r.
func (f *Format) NewReader(r *bufio.Reader) (io.ReadCloser, error) {
	stream, err := f.open(r)
	if err != nil {
		return nil, f.describe(err)
	}
	return reader{stream, f}, nil
}

type reader struct {
	io.ReadCloser
	format *Format
}

func (r reader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err != nil && err != io.EOF {
		err = r.format.describe(err)
	}
	return n, err
}

// describe hides io.EOF and io.ErrUnexpectedEOF, which callers of io.ReadFull
// take for the end of the input.
func (f *Format) describe(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the %s data is cut short", f.Name)
	}
	return fmt.Errorf("cannot unpack the %s data: %w", f.Name, err)
}

func isGzip(start []byte) bool { return bytes.HasPrefix(start, []byte("\x1f\x8b\x08")) }

func openGzip(r *bufio.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }

// isBzip2 looks at the first block's mark too, because text can start with "BZh".
func isBzip2(start []byte) bool {
	const block, end = "1AY&SY", "\x17\x72\x45\x38\x50\x90"
	return len(start) == 10 && string(start[:3]) == "BZh" && (string(start[4:]) == block || string(start[4:]) == end)
}

func openBzip2(r *bufio.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }

// isZstd accepts a skippable frame too (RFC 8878, 3.1.2): pzstd starts with
// one, and so do Lichess's dumps.
func isZstd(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")) ||
		len(start) >= 4 && start[0]&0xf0 == 0x50 && string(start[1:4]) == "\x2a\x4d\x18"
}

func openZstd(r *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func isXZ(start []byte) bool { return bytes.HasPrefix(start, []byte("\xfd7zXZ\x00")) }

func openXZ(r *bufio.Reader) (io.ReadCloser, error) {
	source := &xzSource{Reader: r}
	stream, err := xz.ReaderConfig{DictCap: maxWindow - 1}.NewReader(source)
	return io.NopCloser(xzReader{stream, source}), err
}

// An xzReader checks that the input ends with a stream's footer. The xz package
// takes a stream that is cut between blocks for a whole one.
type xzReader struct {
	stream io.Reader
	source *xzSource
}

func (r xzReader) Read(p []byte) (int, error) {
	n, err := r.stream.Read(p)
	if err == io.EOF && !r.source.endsWithFooter() {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// An xzSource remembers the last bytes that it gave, leaving out the zeros
// that may pad a stream.
type xzSource struct {
	io.Reader
	last  uint32
	zeros int
}

func (s *xzSource) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	for _, b := range p[:n] {
		if b == 0 {
			s.zeros++
			continue
		}
		s.last = s.last<<(8*min(s.zeros+1, 4)) | uint32(b)
		s.zeros = 0
	}
	return n, err
}

// endsWithFooter looks for the footer's flags and magic bytes (the .xz file
// format, 2.1.2): a zero, the type of check in four bits, and "YZ".
func (s *xzSource) endsWithFooter() bool {
	return s.last&0xfff0ffff == 'Y'<<8|'Z'
}
