package main

import (
	"context"
	"io"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/query"
)

// copyGames writes the games of --games in the archive's order, or nothing if
// one of them is past its end.
func copyGames(ctx context.Context, w io.Writer, a *archive.Archive, numbers query.Numbers, options archive.Options) error {
	w = &limitedWriter{w: w, options: options}
	bounds := func(r query.Range) (first, last int64) {
		if r.Last == query.Open {
			return r.First, max(a.Games(), r.First)
		}
		return r.First, r.Last
	}
	if first, last := bounds(numbers[len(numbers)-1]); last > a.Games() {
		return a.CopyGames(ctx, w, first, last) // which says so
	}
	for _, r := range numbers {
		first, last := bounds(r)
		if err := a.CopyGames(ctx, w, first, last); err != nil {
			return err
		}
	}
	return nil
}

// A limitedWriter applies --max-output to all the ranges together.
type limitedWriter struct {
	w       io.Writer
	options archive.Options
	size    int64
}

func (l *limitedWriter) Write(p []byte) (int, error) {
	l.size += int64(len(p))
	if err := l.options.Allow(l.size); err != nil {
		return 0, err
	}
	return l.w.Write(p)
}
