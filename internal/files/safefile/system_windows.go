package safefile

import (
	"io/fs"
	"math"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// On Windows a new file takes its access rights from its directory.
const umask fs.FileMode = 0

// fileKey is the same for all names of a file. Windows hides its file IDs from
// package os's callers.
func fileKey(info fs.FileInfo) uint64 {
	return uint64(info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
}

func isPrivatelyOwned(fs.FileInfo) bool { return true }

func copyOwner(*os.File, fs.FileInfo) bool { return true }

// lock locks a byte far past the end, since locked bytes cannot be read.
func lock(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	place := windows.Overlapped{OffsetHigh: math.MaxInt32}
	if windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &place) == windows.ERROR_LOCK_VIOLATION {
		return errBusy
	}
	return nil
}

// SyncDirectory does nothing: Windows has no such call.
func SyncDirectory(string) error { return nil }
