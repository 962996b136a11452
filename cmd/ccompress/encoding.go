package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/container"
)

// An encoding makes one archive, and verifies it if it can read it back.
type encoding struct {
	in        *input
	games     io.Reader                       // the input's content
	total     func() (size int64, known bool) // of games, for the progress bar
	newWriter func(context.Context, archive.Options) (*archive.Writer, error)
	readBack  func() io.Reader // nil for no verification
}

func writerTo(w io.Writer) func(context.Context, archive.Options) (*archive.Writer, error) {
	return func(ctx context.Context, options archive.Options) (*archive.Writer, error) {
		return archive.NewWriter(ctx, w, options)
	}
}

func readerOf(file *os.File) func() io.Reader {
	return func() io.Reader { return io.NewSectionReader(file, 0, maxSize) }
}

var errVerify = errors.New("the new archive does not decode to the input")

func (e encoding) run(ctx context.Context, s *settings) (archive.Stats, error) {
	if e.readBack == nil {
		return e.write(ctx, s, e.games)
	}
	original := sha256.New()
	stats, err := e.write(ctx, s, io.TeeReader(e.games, original))
	if err != nil {
		return stats, err
	}
	return stats, e.verify(ctx, s, original.Sum(nil), stats.InputBytes)
}

func (e encoding) write(ctx context.Context, s *settings, games io.Reader) (archive.Stats, error) {
	options, err := s.forWriting(ctx)
	if err != nil {
		return archive.Stats{}, err
	}
	bar := &progress{con: s.con, label: displayName(e.in.name), total: e.total, hidden: isTerminal(e.in.file)}
	if options.Codec == archive.Engine {
		bar.onEstimate = func(left time.Duration, exact bool) bool { return e.warnIfLong(s.con, left, exact) }
	}
	defer bar.start(&options)()

	w, err := e.newWriter(ctx, options)
	if err != nil {
		return archive.Stats{}, err
	}
	if _, err := io.Copy(w, games); err != nil {
		w.Abort()
		return archive.Stats{}, err
	}
	err = w.Close()
	return w.Stats(), err
}

// warnIfLong reports whether it has told the user of a long wait.
func (e encoding) warnIfLong(con *console, left time.Duration, exact bool) bool {
	if e.readBack != nil {
		left *= 2
	}
	if left <= longRun {
		return false
	}
	bound := "at least"
	if exact {
		bound = "about"
	}
	con.notef("%s: the engine codec will take %s %s; --codec net is far faster and nearly as small",
		displayName(e.in.name), bound, formatDuration(left))
	return true
}

func (e encoding) verify(ctx context.Context, s *settings, want []byte, size int64) error {
	options := s.forVerifying()
	bar := &progress{con: s.con, label: "verifying " + displayName(e.in.name), total: func() (int64, bool) { return size, true }}
	defer bar.start(&options)()

	decoded := sha256.New()
	_, err := decodeAll(ctx, decoded, e.readBack(), options)
	switch {
	case container.IsFault(err):
		return fmt.Errorf("%w: %w", errVerify, err)
	case err != nil:
		return fmt.Errorf("cannot verify the new archive: %w", err)
	case !bytes.Equal(decoded.Sum(nil), want):
		return errVerify
	}
	return nil
}
