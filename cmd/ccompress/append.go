package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/format"
)

// appendFile adds a member to an archive in place, or makes the archive.
func (j *job) appendFile(ctx context.Context, in *input) error {
	target, err := j.target(in.name)
	if err != nil {
		return err
	}
	if err := j.reads.checkOutput(target); err != nil {
		return err
	}
	cannot := func(err error) error { return fmt.Errorf("cannot append to %s: %w", target, err) }
	appendix, err := archive.Append(target)
	if errors.Is(err, fs.ErrNotExist) {
		return j.compressFile(ctx, in)
	} else if err != nil {
		return cannot(err)
	}
	defer appendix.Close()

	e := encoding{in: in, options: j.settings.requested().ForAppend(appendix), newWriter: writerTo(appendix)}
	if err := e.options.Validate(); err != nil {
		if e.options.Version < appendix.Version {
			return withHint(cannot(err), "name another codec, or leave out --format-version")
		}
		return withHint(cannot(err), fmt.Sprintf("an append keeps the archive's format; ccompress repack --format-version %d changes it", format.Newest))
	}
	remove := j.mayRemove(in, true)
	if j.verify || remove {
		e.readBack = appendix.Reader
	}
	done, err := j.encode(ctx, e)
	if err != nil {
		return err
	}
	if done.InputBytes > 0 && !j.con.quiet {
		j.warnOfOpenLine(ctx, appendix, target)
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if err := appendix.Commit(); err != nil {
		return cannot(err)
	}
	if remove {
		if err := j.removeInput(in); err != nil {
			return err
		}
	}
	return j.reporter.compressed(in.name, target, done)
}

// warnOfOpenLine says nothing if the old text cannot be read: appending does not
// need its model or engine.
func (j *job) warnOfOpenLine(ctx context.Context, appendix *archive.Appendix, name string) {
	options := j.settings.options
	bar := &progress{con: j.con, label: "reading the end of " + name, total: unknownTotal}
	defer bar.start(&options)()
	if open, _ := appendix.EndsInOpenLine(ctx, options); open {
		j.con.warnf("%s: warning: the old text does not end its last line, so the new text goes on in that line", name)
	}
}
