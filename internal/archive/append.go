package archive

import (
	"bytes"
	"context"
	"errors"
	"os"

	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/internal/files/safefile"
)

// An Appendix takes a new member for the end of an archive file, which it keeps
// locked. Until Commit, readers see the archive as it was.
type Appendix struct {
	*container.Appendix
	file      *os.File
	committed bool
}

// Append opens the named archive for one more member.
func Append(name string) (*Appendix, error) {
	file, err := safefile.OpenLocked(name, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	end, err := container.Append(file)
	if err != nil {
		file.Close()
		return nil, err
	}
	return &Appendix{Appendix: end, file: file}, nil
}

// EndsInOpenLine reports whether the archive's last game lacks a line end, so
// that the new text would go on in the same line. In format 1 that takes
// decoding the last block.
func (a *Appendix) EndsInOpenLine(ctx context.Context, o Options) (bool, error) {
	info, err := a.file.Stat()
	if err != nil {
		return false, err
	}
	old, err := Open(a.file, info.Size(), o)
	if err != nil {
		return false, err
	}
	defer old.Close()
	if old.Games() == 0 {
		return false, nil
	}
	if b := old.blocks[len(old.blocks)-1]; old.members[b.member].Version >= container.OpenLineSince {
		block, err := b.Read(old.file)
		return err == nil && block.OpenLine, err
	}
	var last bytes.Buffer
	if err := old.CopyGames(ctx, &last, old.Games(), old.Games()); err != nil {
		return false, err
	}
	return container.EndsInOpenLine(last.Bytes()), nil
}

// Commit makes the complete member a lasting part of the archive.
func (a *Appendix) Commit() error {
	if err := a.Appendix.Commit(); err != nil {
		return err
	}
	a.committed = true
	if !safefile.HasName(a.file, a.file.Name()) {
		return errors.New("it was removed or replaced meanwhile")
	}
	return nil
}

// Close unlocks the archive, and cuts off a member that was not committed.
func (a *Appendix) Close() {
	if !a.committed {
		a.Abort() // if this fails, readers ignore what is left
	}
	a.file.Close()
}
