//go:build !linux

package engine

import (
	"io"
	"os"
)

// quiet has no cheaper way to use a pipe on this system.
func quiet(f *os.File) io.ReadWriter { return f }
