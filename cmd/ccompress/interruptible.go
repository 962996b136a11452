package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
)

// errClosedStdout means that the reader of stdout, such as head(1), has gone.
var errClosedStdout = errors.New("stdout is closed")

// interruptible makes reads and writes of f give up when ctx is cancelled. On a
// pipe or a terminal they could otherwise wait for ever, and hold up the cleanup.
func interruptible(ctx context.Context, f *os.File) io.ReadWriter {
	info, err := f.Stat()
	return &interruptibleFile{ctx: ctx, file: f, mayWait: err != nil || !info.Mode().IsRegular()}
}

type interruptibleFile struct {
	ctx     context.Context
	file    *os.File
	mayWait bool
	buffer  bytes.Buffer // an abandoned call must not touch the caller's memory
}

func (f *interruptibleFile) Read(p []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	if !f.mayWait {
		return f.file.Read(p)
	}
	f.buffer.Grow(len(p))
	space := f.buffer.AvailableBuffer()[:len(p)]
	n, err := await(f.ctx, func() (int, error) { return f.file.Read(space) })
	return copy(p, space[:n]), err
}

func (f *interruptibleFile) Write(p []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	if !f.mayWait {
		return f.file.Write(p)
	}
	// Copying blocks of text would take a tenth of turbo's time. Those who write
	// that much at once leave it alone after an error.
	const blockOfText = 128 << 10
	if len(p) < blockOfText {
		f.buffer.Reset()
		f.buffer.Write(p)
		p = f.buffer.Bytes()
	}
	n, err := await(f.ctx, func() (int, error) { return f.file.Write(p) })
	if f.file == os.Stdout && isBrokenPipe(err) {
		err = errClosedStdout
	}
	return n, err
}

// await returns what call returns, or abandons it when ctx is cancelled.
func await[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var value, zero T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}
