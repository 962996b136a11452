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
// that the new text would go on in the same line. It decodes the last block.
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
	var last bytes.Buffer
	if err := old.CopyGames(ctx, &last, old.Games(), old.Games()); err != nil {
		return false, err
	}
	text := bytes.TrimRight(last.Bytes(), "\x00") // as in UTF-16
	return !bytes.HasSuffix(text, []byte("\n")) && !bytes.HasSuffix(text, []byte("\r")), nil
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
