package safefile

import (
	"errors"
	"io/fs"
	"os"
)

// errChanged means that a file is no longer the one that was read.
var errChanged = errors.New("the file changed while it was being read")

// CheckUnchanged fails unless name is still the regular file that
// before describes, with the same size and time of modification.
func CheckUnchanged(name string, before fs.FileInfo) error {
	now, err := os.Lstat(name)
	if err != nil {
		return err
	}
	if !now.Mode().IsRegular() || !os.SameFile(before, now) ||
		now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) {
		return errChanged
	}
	return nil
}

// RemoveUnchanged removes a file, unless it may hold data that was not read.
func RemoveUnchanged(name string, before fs.FileInfo) error {
	if err := CheckUnchanged(name, before); err != nil {
		return err
	}
	return os.Remove(name)
}
