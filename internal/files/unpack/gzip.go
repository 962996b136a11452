package unpack

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
)

const gzipMagic = "\x1f\x8b\x08"

// A gzipReader reads the members of RFC 1952. Package gzip refuses two things
// that gzip(1) reads: a name or comment of over 511 bytes, and zero padding.
type gzipReader struct {
	source    *bufio.Reader
	deflated  io.ReadCloser
	crc, size uint32 // of the member so far
	err       error
}

func openGzip(r *bufio.Reader) (io.ReadCloser, error) {
	z := &gzipReader{source: r, deflated: flate.NewReader(r)}
	return io.NopCloser(z), z.beginMember()
}

func (z *gzipReader) Read(p []byte) (n int, err error) {
	for n == 0 && len(p) > 0 && z.err == nil {
		n, z.err = z.deflated.Read(p)
		z.crc, z.size = crc32.Update(z.crc, crc32.IEEETable, p[:n]), z.size+uint32(n)
		if z.err == io.EOF {
			z.err = z.nextMember()
		}
	}
	return n, z.err
}

// nextMember checks a member's trailer, and returns io.EOF after the last.
func (z *gzipReader) nextMember() error {
	var trailer struct{ CRC, Size uint32 }
	if err := binary.Read(noEOF{z.source}, binary.LittleEndian, &trailer); err != nil {
		return err
	}
	if trailer.CRC != z.crc || trailer.Size != z.size {
		return gzip.ErrChecksum
	}
	if err := skipZeros(z.source); err != nil {
		return err
	}
	return z.beginMember()
}

// beginMember reads past a header (RFC 1952, 2.3).
func (z *gzipReader) beginMember() error {
	const hasCRC, hasExtra, hasName, hasComment, reserved = 2, 4, 8, 16, 0xe0
	source := noEOF{z.source}
	var header [10]byte
	if _, err := io.ReadFull(source, header[:]); err != nil {
		return err
	}
	flags := header[3]
	if string(header[:3]) != gzipMagic || flags&reserved != 0 {
		return gzip.ErrHeader
	}
	// The source's end or error shows again when the data is read.
	if flags&hasExtra != 0 {
		var size uint16
		binary.Read(source, binary.LittleEndian, &size)
		z.source.Discard(int(size))
	}
	for _, text := range []byte{hasName, hasComment} {
		for more := flags&text != 0; more; {
			_, err := z.source.ReadSlice(0)
			more = err == bufio.ErrBufferFull
		}
	}
	if flags&hasCRC != 0 {
		z.source.Discard(2)
	}
	z.crc, z.size = 0, 0
	return z.deflated.(flate.Resetter).Reset(z.source, nil)
}

// A noEOF reader is for data whose own structure says where it ends.
type noEOF struct{ io.Reader }

func (r noEOF) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
