package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// errBusy means that another process is working on the file.
var errBusy = errors.New("in use by another ccompress")

// OpenLocked opens a file that is about to be changed. Until it is closed,
// another process's OpenLocked fails.
func OpenLocked(name string, flag int) (*os.File, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return openLocked(name, flag, info)
}

// OpenToReplace is OpenLocked for a file that will be read and then replaced. It
// asks for the right to write if it can, as NFS ties an exclusive lock to that.
func OpenToReplace(name string) (*os.File, error) {
	file, err := OpenLocked(name, os.O_RDWR)
	if errors.Is(err, fs.ErrPermission) {
		return OpenLocked(name, os.O_RDONLY)
	}
	return file, err
}

func openLocked(name string, flag int, want fs.FileInfo) (*os.File, error) {
	file, err := os.OpenFile(name, flag, 0)
	if err != nil {
		return nil, err
	}
	// The last holder of the lock may have put another file under the name.
	if lock(file) != nil || !isSame(file, want) || !HasName(file, name) {
		file.Close()
		return nil, fmt.Errorf("%s is %w", name, errBusy)
	}
	return file, nil
}

// HasName reports whether name still leads to an open file. A lock does not
// keep others from removing or replacing it.
func HasName(file *os.File, name string) bool {
	named, err := os.Stat(name)
	return err == nil && isSame(file, named)
}

func isSame(file *os.File, want fs.FileInfo) bool {
	opened, err := file.Stat()
	return err == nil && os.SameFile(opened, want)
}
