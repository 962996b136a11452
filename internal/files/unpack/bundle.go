package unpack

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// An entry is a file in a bundle. Directories are left out.
type entry struct {
	name string
	open func() (io.ReadCloser, error) // nil for a link or a device
}

// entries returns a bundle's next entry, or io.EOF.
type entries func() (entry, error)

const tarMagicStart, tarMagicEnd = 257, 265

// isTar accepts POSIX's magic and version, and GNU's. Version 7's format has
// zeros there, and is known by the octal fields that follow the name.
func isTar(start []byte) bool {
	if len(start) < tarMagicEnd {
		return false
	}
	const nameSize = 100
	magic := string(start[tarMagicStart:tarMagicEnd])
	return magic == "ustar\x0000" || magic == "ustar  \x00" ||
		strings.Trim(magic, "\x00") == "" && tarNumbers.Match(start[nameSize:tarMagicStart])
}

// tarNumbers matches the mode, owner, group, size, time and checksum.
var tarNumbers = regexp.MustCompile(`^( *[0-7]+[ \x00]+){6}`)

// tarEntries reads on past the end of a tar file, as cat may have joined
// another to it, and as a checksum around it is tested only at its own end.
func tarEntries(r *bufio.Reader) entries {
	files := tar.NewReader(noEOF{r})
	return func() (entry, error) {
		for {
			header, err := files.Next()
			if err == io.EOF {
				files, err = tar.NewReader(noEOF{r}), skipZeros(r)
			}
			switch {
			case err != nil:
				return entry{}, err
			case header == nil, header.Typeflag == tar.TypeDir, header.Typeflag == tar.TypeXGlobalHeader:
			case header.Typeflag == tar.TypeReg:
				return entry{header.Name, func() (io.ReadCloser, error) { return io.NopCloser(files), nil }}, nil
			default:
				return entry{name: header.Name}, nil
			}
		}
	}
}

// Signatures, a flag and methods of the .ZIP File Format Specification.
const (
	zipEntry     = "PK\x03\x04"
	zipSplit     = "PK\x07\x08"
	zipEnd       = "PK\x05\x06"
	zip64Locator = "PK\x06\x07"
	zipEncrypted = 1
	zipBzip2     = 12
)

// zipEntries gives the entries in the order of the zip's directory.
func zipEntries(file *io.SectionReader) (entries, error) {
	z, err := zip.NewReader(file, file.Size())
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("it is cut short or damaged, or is one part of several")
	} else if err != nil {
		return nil, err
	}
	if err := checkSingleZip(file); err != nil {
		return nil, err
	}
	z.RegisterDecompressor(zipBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	z.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	files := slices.DeleteFunc(z.File, func(f *zip.File) bool { return f.Mode().IsDir() })
	return func() (entry, error) {
		if len(files) == 0 {
			return entry{}, io.EOF
		}
		f := files[0]
		if files = files[1:]; f.Mode()&fs.ModeSymlink != 0 {
			return entry{name: f.Name}, nil
		}
		return entry{f.Name, func() (io.ReadCloser, error) {
			if f.Flags&zipEncrypted != 0 {
				return nil, errors.New("it is encrypted")
			}
			return f.Open()
		}}, nil
	}, nil
}

// checkSingleZip makes sure that the directory lies where its end record says.
// Of several zips joined by cat, package zip would read only one.
func checkSingleZip(file *io.SectionReader) error {
	const endSize, end64Size, locatorSize = 22, 56, 20
	tail := make([]byte, min(file.Size(), locatorSize+endSize+math.MaxUint16))
	tailStart := file.Size() - int64(len(tail))
	if _, err := file.ReadAt(tail, tailStart); err != nil {
		return err
	}
	end := bytes.LastIndex(tail[:len(tail)-endSize+len(zipEnd)], []byte(zipEnd))
	if end < 0 {
		return zip.ErrFormat
	}
	size, offset := binary.LittleEndian.Uint32(tail[end+12:]), binary.LittleEndian.Uint32(tail[end+16:])
	want := uint64(offset) + uint64(size)
	if locator := tail[max(end-locatorSize, 0):]; bytes.HasPrefix(locator, []byte(zip64Locator)) {
		want = binary.LittleEndian.Uint64(locator[8:]) + end64Size + locatorSize
	}
	if uint64(tailStart)+uint64(end) > want {
		return errors.New("its directory covers only a part of it, as when several are joined")
	}
	return nil
}
