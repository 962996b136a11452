package ccompress_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ccompress/ccompress"
	"github.com/ccompress/ccompress/rank"
)

// The files in testdata/golden are the promise that released formats keep
// opening. A failure here is a fault in the code: never make them again.

func golden(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "golden", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// goldenRows returns the rows of a table, without its heading.
func goldenRows(t *testing.T, name string) (rows [][]string) {
	for line := range strings.Lines(string(golden(t, name))) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	if len(rows) < 2 {
		t.Fatalf("%s is empty", name)
	}
	return rows[1:]
}

func decodeAll(archive []byte, options ...ccompress.Option) ([]byte, error) {
	r, err := ccompress.NewReader(bytes.NewReader(archive), options...)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func TestGoldenArchives(t *testing.T) {
	for _, row := range goldenRows(t, "archives.tsv") {
		name, codec, sum := row[0], ccompress.Codec(row[1]), row[3]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive := golden(t, name)
			text, err := decodeAll(archive)
			if errors.Is(err, ccompress.ErrWrongEngine) {
				t.Skip(err)
			}
			if got := fmt.Sprintf("%x", sha256.Sum256(text)); err != nil || got != sum {
				t.Fatalf("the text has the SHA-256 %s, want %s; error: %v", got, sum, err)
			}

			// Every build must write the same bytes, too.
			blockSize, _ := strconv.Atoi(row[2])
			depth, _ := strconv.Atoi(row[4])
			var again bytes.Buffer
			w, err := ccompress.NewWriter(&again, ccompress.WithCodec(codec), ccompress.WithBlockSize(blockSize), ccompress.WithDepth(depth))
			if err != nil {
				t.Fatal(err)
			}
			w.Write(text)
			if err := w.Close(); err != nil || !bytes.Equal(again.Bytes(), archive) {
				t.Errorf("the text now compresses to other bytes: %d, not %d; error: %v", again.Len(), len(archive), err)
			}
		})
	}
}

// The archive has two members. The second was appended, and names a user's
// model: a copy of the embedded one.
func TestGoldenMembers(t *testing.T) {
	const want = "1. e4 e5 2. Nf3 Nc6 1-0\n\n1. d4 d5 2. c4 e6 0-1\n"
	archive := golden(t, "good-members.ccz")
	if _, err := decodeAll(archive); !errors.Is(err, ccompress.ErrWrongModel) {
		t.Errorf("without the model: got %v", err)
	}
	file, err := os.ReadFile(filepath.Join("internal", "policy", "embedded.model"))
	if err != nil {
		t.Fatal(err)
	}
	model, err := rank.ReadModel(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := decodeAll(archive, ccompress.WithModel(model)); string(text) != want {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestGoldenFaults(t *testing.T) {
	for name, want := range map[string]error{
		"bad-block-checksum.ccz":  ccompress.ErrDamaged,
		"bad-truncated.ccz":       ccompress.ErrTruncated,
		"unsupported-version.ccz": ccompress.ErrTooNew,
	} {
		if _, err := decodeAll(golden(t, name)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestGoldenGames(t *testing.T) {
	for _, row := range goldenRows(t, "games.tsv") {
		want := ccompress.Game{FEN: row[2], Moves: strings.Fields(row[3]), Result: row[4]}
		for field := range strings.FieldsSeq(row[5]) {
			clock, err := time.ParseDuration(field)
			if err != nil {
				clock = ccompress.NoClock
			}
			want.Clocks = append(want.Clocks, clock)
		}
		blob, _ := hex.DecodeString(row[1])
		if got, err := ccompress.DecodeGame(blob); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%x: got %v, %v; want %v", blob, got, err, want)
		}
		if got, err := ccompress.EncodeGame(want, ccompress.WithCodec(ccompress.Codec(row[0]))); !bytes.Equal(got, blob) {
			t.Errorf("%v: got %x, %v; want %x", want, got, err, blob)
		}
	}
}

func TestGoldenPositions(t *testing.T) {
	for _, row := range goldenRows(t, "positions.tsv") {
		fen := row[2]
		options := ccompress.PositionOptions{Format: ccompress.PositionFormat(row[0]), Counters: len(strings.Fields(fen)) == 6}
		blob, _ := hex.DecodeString(row[1])
		if got, err := ccompress.DecodePosition(blob, options); got != fen {
			t.Errorf("%s %x: got %q, %v; want %q", options.Format, blob, got, err, fen)
		}
		if got, err := ccompress.EncodePosition(fen, options); !bytes.Equal(got, blob) {
			t.Errorf("%s %s: got %x, %v; want %x", options.Format, fen, got, err, blob)
		}
	}
}
