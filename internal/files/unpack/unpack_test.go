package unpack

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The files are game.pgn as packed by gzip, bzip2, xz --block-size=64, pzstd,
// and zstd --long=31 from a pipe.
var packedFiles = []string{"game.pgn.gz", "game.pgn.bz2", "game.pgn.xz", "pzstd.pgn.zst", "long.pgn.zst"}

func load(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

var errPlain = errors.New("not packed")

func unpack(packed []byte) ([]byte, error) {
	r, err := NewReader(bufio.NewReader(bytes.NewReader(packed)), "", nil, func(file io.Reader) io.Reader { return file })
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if !r.Packed {
		return nil, errPlain
	}
	return io.ReadAll(io.LimitReader(r, 1<<20))
}

func TestJoinedStreams(t *testing.T) {
	want := bytes.Repeat(load(t, "game.pgn"), 2)
	for _, name := range packedFiles {
		got, err := unpack(bytes.Repeat(load(t, name), 2))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestPaddedXZ(t *testing.T) {
	got, err := unpack(append(load(t, "game.pgn.xz"), make([]byte, 8)...))
	if err != nil || !bytes.Equal(got, load(t, "game.pgn")) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCutStreamIsAnError(t *testing.T) {
	const pzstdPreamble = 12 // a skippable frame, which is a whole stream by itself
	for _, name := range packedFiles[:4] {
		whole := load(t, name)
		joined := bytes.Repeat(whole, 2)
		for size := range len(joined) {
			if size == len(whole) || name == "pzstd.pgn.zst" && size%len(whole) == pzstdPreamble {
				continue
			}
			if _, err := unpack(joined[:size]); err == nil || errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%s cut at %d: got error %v", name, size, err)
			}
		}
	}
}

func TestTrailingGarbageIsAnError(t *testing.T) {
	for _, name := range packedFiles[:4] {
		for _, garbage := range []string{"x", "1. e4 e5 2. Nf3 Nc6 *\n"} {
			if _, err := unpack(slices.Concat(load(t, name), []byte(garbage))); err == nil {
				t.Errorf("%s followed by %q: no error", name, garbage)
			}
		}
	}
}

func TestTextIsNotPacked(t *testing.T) {
	for _, text := range []string{"", "[", "BZh1 is not a move\n", `[Event "?"]`} {
		if _, err := unpack([]byte(text)); !errors.Is(err, errPlain) {
			t.Errorf("%q: got error %v", text, err)
		}
	}
}

func TestInnerName(t *testing.T) {
	for name, want := range map[string]string{
		"a.pgn.zst": "a.pgn", "A.PGN.GZ": "A.PGN", "a.bz2": "a", "a.xz.pgn": "a.xz.pgn", ".xz": ".xz",
		"a.zip": "a.pgn", "a.pgn.zip": "a.pgn", "a.tar.gz": "a.pgn", "a.TGZ": "a.pgn", "a.pgn.ccz": "a.pgn.ccz",
	} {
		if got := InnerName(name); got != want {
			t.Errorf("InnerName(%q) = %q, want %q", name, got, want)
		}
	}
}

func gzipped(text string, header gzip.Header) string {
	var b strings.Builder
	w := gzip.NewWriter(&b)
	w.Header = header
	io.WriteString(w, text)
	w.Close()
	return b.String()
}

func gz(text string) string { return gzipped(text, gzip.Header{}) }

// zipped takes names and contents in turn. A name may set the flag for encryption.
func zipped(files ...string) string {
	var b strings.Builder
	w := zip.NewWriter(&b)
	for file := range slices.Chunk(files, 2) {
		header := &zip.FileHeader{Name: file[0], Method: zip.Deflate}
		if file[0] == "secret.pgn" {
			header.Flags = zipEncrypted
		}
		content, _ := w.CreateHeader(header)
		io.WriteString(content, file[1])
	}
	w.Close()
	return b.String()
}

func tarred(files ...string) string {
	var b strings.Builder
	w := tar.NewWriter(&b)
	for file := range slices.Chunk(files, 2) {
		w.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))})
		io.WriteString(w, file[1])
	}
	w.Close()
	return b.String()
}

// withoutMagic turns the first header of a tar file into Version 7's.
func withoutMagic(tarred string) string {
	file := []byte(tarred)
	clear(file[tarMagicStart:512])
	checksum := file[148:156]
	copy(checksum, "        ")
	sum := 0
	for _, b := range file[:512] {
		sum += int(b)
	}
	copy(checksum, fmt.Sprintf("%06o\x00", sum))
	return string(file)
}

const a, b = "1. e4 *\n", "1. d4 *\n"

func TestUnpacks(t *testing.T) {
	long := strings.Repeat("x", 70_000)
	for name, test := range map[string]struct{ packed, want string }{
		"zero padding":     {gz(a) + strings.Repeat("\x00", 10_000), a},
		"long header":      {gzipped(a, gzip.Header{Name: long, Comment: long, Extra: []byte("ab\x00\x00")}), a},
		"gzip twice":       {gz(gz(a)), a},
		"zip in order":     {zipped("z.pgn", a, "dir/", "", "dir/A.PGN", b), a + b},
		"other files":      {zipped("readme.txt", "hello", "__MACOSX/._a.pgn", "\x00\x05", "a.pgn", a), a},
		"packed members":   {tarred("a.pgn.gz", gz(a), "b.zip", zipped("b.pgn", b)), a + b},
		"packed tar":       {gz(tarred("a.pgn", a, "b.pgn", b)), a + b},
		"old tar":          {withoutMagic(tarred("a.pgn", a)), a},
		"joined tars":      {tarred("a.pgn", a) + tarred("b.pgn", b), a + b},
		"open last lines":  {zipped("a.pgn", "1. e4 1-0", "empty.pgn", "", "b.pgn", "1. d4 *"), "1. e4 1-0\n1. d4 *"},
		"CR ends a line":   {tarred("a.pgn", "*\r", "b.pgn", b), "*\r" + b},
		"UTF-16":           {zipped("a.pgn", "\xff\xfe*\x00", "b.pgn", "\xff\xfe*\x00\n\x00", "c.pgn", ""), "\xff\xfe*\x00\n\x00\xff\xfe*\x00\n\x00"},
		"misnamed packing": {zipped("a.pgn", gz(a)), a},
	} {
		if got, err := unpack([]byte(test.packed)); err != nil || string(got) != test.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRefuses(t *testing.T) {
	deep := a
	for range maxLayers + 1 {
		deep = gz(deep)
	}
	badSum := []byte(gz(tarred("a.pgn", a)))
	badSum[len(badSum)-6]++
	for _, test := range []struct{ packed, want string }{
		{"7z\xbc\xaf\x27\x1c\x00\x04", "cannot unpack 7z"},
		{gz("Rar!\x1a\x07\x01\x00"), "cannot unpack rar"},
		{tarred("a.pgn", a, "b.7z", "7z\xbc\xaf\x27\x1c"), "b.7z: cannot unpack 7z"},
		{tarred("a.pgn.br", "\x1b"), "cannot unpack brotli"},
		{tarred("a.pgn.gz", a), "a.pgn.gz: not in the gzip format"},
		{zipped("a.pgn", a, "secret.pgn", b), "secret.pgn: cannot unpack the zip data: it is encrypted"},
		{zipped("a.cbh", a), "holds no .pgn file"},
		{zipped(), "holds no .pgn file"},
		{zipped("a.pgn", a) + zipped("b.pgn", b), "several are joined"},
		{tarred("a.pgn", a) + b, "the tar data is cut short"},
		{gz(a) + "\x00\x00" + a + b, "invalid header"},
		{string(badSum), "invalid checksum"},
		{deep, "times over"},
	} {
		if _, err := unpack([]byte(test.packed)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got error %v, want %q", err, test.want)
		}
	}
}

func TestCutBundleIsAnError(t *testing.T) {
	for shortest, whole := range map[int]string{len(zipEntry): zipped("a.pgn", a, "b.pgn", b), tarMagicEnd: tarred("a.pgn", a, "b.pgn.gz", gz(b))} {
		for size := shortest; size < len(whole); size += 1 + size/100 {
			if _, err := unpack([]byte(whole[:size])); err == nil || errors.Is(err, errPlain) || errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%.2q cut at %d: got error %v", whole, size, err)
			}
		}
	}
}

func FuzzUnpack(f *testing.F) {
	for _, name := range packedFiles[:4] {
		f.Add(load(f, name))
	}
	f.Add([]byte(zipped("a.pgn", a)))
	f.Add([]byte(tarred("a.pgn.gz", gz(a))))
	f.Fuzz(func(t *testing.T, packed []byte) {
		if _, err := unpack(packed); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%v could pass for the end of the input", err)
		}
	})
}
