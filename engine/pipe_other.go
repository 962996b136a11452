//go:build !linux

package engine

import (
	"io"
	"os"
)

// newPipe returns the two ends of a pipe from the engine, or to it.
func newPipe(fromEngine bool, _ int) (ours io.ReadWriteCloser, theirs *os.File, err error) {
	r, w, err := os.Pipe()
	if fromEngine {
		return r, w, err
	}
	return w, r, err
}
