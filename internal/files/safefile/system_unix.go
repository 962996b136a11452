//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// umask can be read only by setting it, which is safe only before other
// goroutines create files.
var umask = func() fs.FileMode {
	mask := syscall.Umask(0)
	syscall.Umask(mask)
	return fs.FileMode(mask)
}()

// lock fails only if another process holds the lock: a file system without
// locks is no reason to refuse the work.
func lock(file *os.File) error {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err == syscall.EBADF {
		// NFS grants a read-only file only a shared lock, which still keeps writers away.
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	}
	if err == syscall.EWOULDBLOCK {
		return errBusy
	}
	return nil
}

// fileKey is the same for all names of a file, and seldom for two files.
func fileKey(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// isPrivatelyOwned reports whether a file is this user's and has no other name.
func isPrivatelyOwned(info fs.FileInfo) bool {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid) == os.Geteuid() && stat.Nlink == 1
}

// copyOwner reports whether file now has the group of source.
func copyOwner(file *os.File, source fs.FileInfo) bool {
	stat := source.Sys().(*syscall.Stat_t)
	return file.Chown(int(stat.Uid), int(stat.Gid)) == nil || file.Chown(-1, int(stat.Gid)) == nil
}

// SyncDirectory makes a rename survive a power cut.
func SyncDirectory(name string) error {
	dir, err := os.Open(name)
	if err != nil {
		return err
	}
	defer dir.Close()
	err = dir.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // this file system does not sync directories
	}
	return err
}
