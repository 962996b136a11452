//go:build !unix && !windows

package safefile

import (
	"io/fs"
	"os"
)

// WebAssembly has no owners, locks or umask. The library builds there, and this
// package comes with it.
const umask fs.FileMode = 0

func fileKey(fs.FileInfo) uint64 { return 0 }

func isPrivatelyOwned(fs.FileInfo) bool { return true }

func copyOwner(*os.File, fs.FileInfo) bool { return true }

func lock(*os.File) error { return nil }

// SyncDirectory does nothing: there is no such call.
func SyncDirectory(string) error { return nil }
