package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/internal/files/safefile"
)

// appendFile adds a member to an archive in place. Until it is committed,
// readers see the archive as it was.
func (j *job) appendFile(ctx context.Context, in *input) error {
	target, err := j.target(in.name)
	if err != nil {
		return err
	}
	file, err := safefile.OpenLocked(target, os.O_RDWR)
	if errors.Is(err, os.ErrNotExist) {
		return j.compressFile(ctx, in)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && os.SameFile(info, in.info) {
		return errSameFile
	}
	appendix, err := container.Append(file)
	if err != nil {
		return fmt.Errorf("cannot append to %s: %w", target, err)
	}
	// An archive that opens anywhere must not come to need an engine unasked.
	if s := j.settings; *s.codec == autoCodec && len(*s.engines) == 0 && appendix.Follows != container.Engine {
		*s.codec = appendix.Follows.String()
	}

	e := encoding{in: in, newWriter: writerTo(appendix)}
	remove := j.mayRemove(in, true)
	if j.verify || remove {
		e.readBack = appendix.Reader
	}
	stats, err := j.encode(ctx, e)
	if err == nil {
		err = appendix.Commit()
	}
	if err != nil {
		appendix.Abort() // if this fails too, readers ignore what is left
		return err
	}
	if !safefile.HasName(file, target) {
		return fmt.Errorf("not appended: %s was removed or replaced meanwhile", target)
	}
	if remove {
		if err := j.removeInput(in); err != nil {
			return err
		}
	}
	return j.reporter.compressed(in.name, target, j.settings, stats)
}
