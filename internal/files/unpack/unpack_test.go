package unpack

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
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
	source := bufio.NewReader(bytes.NewReader(packed))
	format, err := Detect(source)
	if format == nil {
		return nil, errors.Join(errPlain, err)
	}
	r, err := format.NewReader(source)
	if err != nil {
		return nil, err
	}
	defer r.Close()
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

func TestCutSuffix(t *testing.T) {
	for name, want := range map[string]string{
		"a.pgn.zst": "a.pgn", "A.PGN.GZ": "A.PGN", "a.bz2": "a", "a.xz.pgn": "a.xz.pgn", ".xz": ".xz",
	} {
		if got, format := CutSuffix(name); got != want || (format == nil) != (name == want) {
			t.Errorf("CutSuffix(%q) = %q, %v", name, got, format)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	for _, name := range packedFiles[:4] {
		f.Add(load(f, name))
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		if _, err := unpack(packed); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%v could pass for the end of the input", err)
		}
	})
}
