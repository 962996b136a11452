package ccompress_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"testing"

	"github.com/ccompress/ccompress"
	"github.com/ccompress/ccompress/internal/export"
	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/internal/query"
)

// BenchmarkArchive takes the file that $BENCH_PGN names, or the sample. It also
// makes the command's profile; see docs/benchmarks.md.
func BenchmarkArchive(b *testing.B) {
	text, err := os.ReadFile(cmp.Or(os.Getenv("BENCH_PGN"), "testdata/sample.pgn"))
	if err != nil {
		b.Fatal(err)
	}
	measure := func(name string, run func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for _, codec := range []ccompress.Codec{ccompress.Turbo, ccompress.Fast, ccompress.Net} {
		var archive bytes.Buffer
		write := func() error {
			archive.Reset()
			w, err := ccompress.NewWriter(&archive, ccompress.WithCodec(codec))
			if err != nil {
				return err
			}
			_, err = w.Write(text)
			return errors.Join(err, w.Close())
		}
		if err := write(); err != nil {
			b.Fatal(err)
		}
		measure(string(codec)+"/write", write)
		measure(string(codec)+"/read", func() error {
			r, err := ccompress.NewReader(bytes.NewReader(archive.Bytes()))
			if err != nil {
				return err
			}
			_, err = io.Copy(io.Discard, r)
			return errors.Join(err, r.Close())
		})
	}
	measure("pgn/export", func() error {
		search, _ := query.New(query.Filter{}, game.Charset{}, 1)
		w := export.NewWriter(io.Discard, export.JSONLines, nil, game.Charset{}, 1)
		for rows, err := range query.Run(b.Context(), search, game.Batches(bytes.NewReader(text)), w.Need(), w.NewRows) {
			if err != nil {
				return err
			}
			rows.Flush() // to io.Discard
		}
		return w.Close()
	})
}
