package main

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/files/safefile"
	"github.com/ccompress/ccompress/internal/files/unpack"
)

// A run that has lasted this long is worth warning of, and worth resuming.
const longRun = time.Minute

func (j *job) compressFile(ctx context.Context, in *input) error {
	out, err := j.createOutput(ctx, in)
	if err != nil {
		return err
	}
	defer out.discard()
	started := time.Now()
	remove := j.mayRemove(in, out.isFile())
	stats, err := j.compressTo(ctx, in, out, j.verify || remove)
	if err != nil {
		if out.isFile() && !j.appending && (j.resume || time.Since(started) > longRun) {
			return j.suspend(out.file, err)
		}
		return err
	}
	if err := j.finish(in, out, remove); err != nil {
		return err
	}
	return j.reporter.compressed(in.name, out.name, j.settings, stats)
}

func (j *job) compressTo(ctx context.Context, in *input, out *output, verify bool) (archive.Stats, error) {
	e := encoding{in: in, newWriter: writerTo(out)}
	var written *os.File
	switch {
	case out.isFile():
		written = out.file.Handle()
		if j.resume {
			e.newWriter = func(ctx context.Context, options archive.Options) (*archive.Writer, error) {
				return archive.Resume(ctx, written, options)
			}
		} else if leftover := out.file.Leftover(); leftover != "" {
			j.con.notef("%s is left from an interrupted run; starting afresh, as --resume was not given", leftover)
		}
	case verify: // what goes to a pipe or a device cannot be read back
		spool, err := newSpool()
		if err != nil {
			return archive.Stats{}, err
		}
		defer spool.Close()
		written, e.newWriter = spool.File, writerTo(io.MultiWriter(out, spool))
	}
	if verify {
		e.readBack = readerOf(written)
	}
	return j.encode(ctx, e)
}

// suspend keeps the finished blocks of a failed run, if another try could use them.
func (j *job) suspend(file *safefile.File, cause error) error {
	if errors.Is(cause, errVerify) {
		return cause
	}
	name := file.Suspend()
	if errors.Is(cause, archive.ErrCannotResume) {
		return withHint(cause, "give the options of the first run, or leave out --resume to start afresh")
	}
	if name != "" {
		j.con.notef("the work so far is in %s; run the same command with --resume to continue", name)
	}
	return cause
}

// encode runs an encoding of the input's games, unpacked if the user asked.
func (j *job) encode(ctx context.Context, e encoding) (stats archive.Stats, err error) {
	if j.unpack {
		e.games, err = e.in.unpacked()
	} else {
		e.games, err = e.in, j.warnIfPacked(e.in)
	}
	if err != nil {
		return stats, err
	}
	if e.in.packed {
		e.games = &windowed{Reader: e.games, threads: j.settings.threads()}
	}
	prepareHeap(e.in.info.Size())
	var read counter
	e.games, e.total = io.TeeReader(e.games, &read), e.in.expectedSize(&read)
	return e.run(ctx, j.settings)
}

func (j *job) warnIfPacked(in *input) error {
	format, err := unpack.Detect(in.Reader)
	if format != nil {
		j.con.notef("%s: this is %s data, which will not get smaller; use --unpack to compress the PGN inside", displayName(in.name), format.Name)
	}
	return err
}
