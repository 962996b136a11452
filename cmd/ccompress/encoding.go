package main

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/ccompress/ccompress/internal/archive"
)

// An encoding makes one archive, and verifies it if it can read it back.
type encoding struct {
	in        *input
	options   archive.Options                 // without a codec for auto
	games     io.Reader                       // the input's content
	total     func() (size int64, known bool) // of games, for the progress bar
	newWriter func(context.Context, archive.Options) (*archive.Writer, error)
	readBack  func() io.Reader // nil for no verification
}

// An outcome says how an archive was made.
type outcome struct {
	archive.Stats
	codec  archive.Codec
	engine string // its name, for the engine codec
	depth  int
}

func writerTo(w io.Writer) func(context.Context, archive.Options) (*archive.Writer, error) {
	return func(ctx context.Context, options archive.Options) (*archive.Writer, error) {
		return archive.NewWriter(ctx, w, options)
	}
}

func readerOf(file *os.File) func() io.Reader {
	return func() io.Reader { return io.NewSectionReader(file, 0, maxSize) }
}

func (e encoding) run(ctx context.Context, s *settings) (done outcome, err error) {
	if e.games, err = s.settleCodec(ctx, &e.options, e.in.name, e.games); err != nil {
		return done, err
	}
	if done.Stats, err = e.writeAndVerify(ctx, s); err != nil {
		return done, err
	}
	if warning := done.Warning(); warning != nil {
		s.con.warnf("%s: warning: %v", displayName(e.in.name), warning)
	}
	if done.codec = e.options.Codec; done.codec == archive.Engine {
		done.engine, done.depth = s.pool.Identity().Name, e.options.Depth
		s.warnIfClockDependent()
	}
	return done, nil
}

func (e encoding) writeAndVerify(ctx context.Context, s *settings) (archive.Stats, error) {
	if e.readBack == nil {
		return e.write(ctx, s.con, e.games)
	}
	verifier := archive.NewVerifier(e.games)
	stats, err := e.write(ctx, s.con, verifier)
	if err != nil {
		return stats, err
	}
	options := s.forVerifying()
	bar := &progress{con: s.con, label: "verifying " + displayName(e.in.name), total: func() (int64, bool) { return stats.InputBytes, true }}
	defer bar.start(&options)()
	return stats, verifier.Verify(ctx, e.readBack(), options)
}

func (e encoding) write(ctx context.Context, con *console, games io.Reader) (archive.Stats, error) {
	bar := &progress{con: con, label: displayName(e.in.name), total: e.total, hidden: isTerminal(e.in.file)}
	if e.options.Codec != archive.Turbo {
		bar.onEstimate = func(left time.Duration, exact bool) bool { return e.warnIfLong(con, left, exact) }
	}
	defer bar.start(&e.options)()

	w, err := e.newWriter(ctx, e.options)
	if err != nil {
		return archive.Stats{}, err
	}
	stats, err := archive.Compress(w, games)
	if errors.Is(err, archive.ErrClockDependent) {
		err = withHint(err, "try again, or use a --depth below 4, another engine release or --codec net")
	}
	return stats, err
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
	advice := "--turbo is larger, but far faster to write and to read"
	if e.options.Codec == archive.Engine {
		advice = "--codec net is far faster and nearly as small, and --turbo the fastest"
	}
	con.notef("%s: the %v codec will take %s %s; %s", displayName(e.in.name), e.options.Codec, bound, formatDuration(left), advice)
	return true
}
