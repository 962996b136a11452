// Package spool holds a stream in a temporary file, for reading it again or out
// of order.
package spool

import (
	"fmt"
	"io"
	"os"
)

// A File is a temporary file that is gone once it is closed.
type File struct {
	file    *os.File
	size    int64
	removed bool
}

// New returns an empty File.
func New() (*File, error) {
	file, err := os.CreateTemp("", "ccompress-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file (TMPDIR says where): %w", err)
	}
	// Where an open file can be removed, not even SIGKILL leaves it behind.
	return &File{file: file, removed: os.Remove(file.Name()) == nil}, nil
}

// Copy returns a File that holds the rest of r.
func Copy(r io.Reader) (*File, error) {
	f, err := New()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(f, r); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	f.size += int64(n)
	return n, err
}

// Contents reads what has been written so far.
func (f *File) Contents() *io.SectionReader { return io.NewSectionReader(f.file, 0, f.size) }

// Close removes the file.
func (f *File) Close() error {
	err := f.file.Close()
	if !f.removed {
		os.Remove(f.file.Name())
	}
	return err
}
