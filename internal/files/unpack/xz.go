package unpack

import (
	"bufio"
	"io"

	"github.com/ulikunitz/xz"
)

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
