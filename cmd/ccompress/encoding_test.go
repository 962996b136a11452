package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/pflag"

	"github.com/ccompress/ccompress/internal/archive"
)

func TestPanicInAModelIsReported(t *testing.T) {
	var stderr bytes.Buffer
	const text = "1. e4 e5 2. Nf3 Nc6 *\n"
	e := encoding{
		in:      &input{name: "games.pgn", file: os.Stdin},
		options: archive.Options{Codec: archive.Fast},
		games:   strings.NewReader(text),
		total:   func() (int64, bool) { return int64(len(text)), true },
		newWriter: func(ctx context.Context, o archive.Options) (*archive.Writer, error) {
			var once sync.Once // the first report of progress comes from inside a model
			o.Progress = func(int64) { once.Do(func() { panic("a fault") }) }
			return archive.NewWriter(ctx, io.Discard, o)
		},
	}
	s := defineSettings(pflag.NewFlagSet("", pflag.ContinueOnError))
	s.con = &console{stderr: &stderr}
	_, err := e.run(t.Context(), s)
	if got := stderr.String(); err != nil || !strings.Contains(got, "games.pgn: warning: the archive is intact") || !strings.Contains(got, "panic in a model: a fault") {
		t.Errorf("got %v and %q", err, got)
	}
}
