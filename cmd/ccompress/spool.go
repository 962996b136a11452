package main

import (
	"fmt"
	"os"
)

// A spool is a temporary file that holds a stream for a second look.
type spool struct {
	*os.File
	removed bool
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "ccompress-")
	if err != nil {
		return nil, withHint(fmt.Errorf("cannot make a temporary file: %w", err), "set TMPDIR to a directory with room for the archive")
	}
	// Where an open file can be removed, not even SIGKILL leaves it behind.
	return &spool{file, os.Remove(file.Name()) == nil}, nil
}

func (s *spool) Close() error {
	err := s.File.Close()
	if !s.removed {
		os.Remove(s.Name())
	}
	return err
}
