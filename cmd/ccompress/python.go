package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/ccompress/ccompress"
)

// These are how the Python package runs the command, each as the only argument.
// A wheel carries both ends, so the protocols may change with any release.
const (
	pythonJobFlag   = "--python-job"
	pythonBlobsFlag = "--python-blobs"
)

// runPythonJob runs a command line for a parent that may die at any time.
//
// Stdin comes in chunks, each after its length in four bytes. The first is the
// arguments, with NULs between them. The others are the input, which an empty one
// ends. The end of stdin itself cancels the job, so that the input of a parent
// that was killed never passes for whole.
func runPythonJob(ctx context.Context) int {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	chunks := os.Stdin
	var args bytes.Buffer
	if _, err := copyChunk(&args, chunks); err != nil {
		return exitFailure
	}
	input, feed, err := os.Pipe()
	if err != nil {
		newPythonConsole(ctx).report(err)
		return exitFailure
	}
	os.Stdin = input
	go func() {
		defer cancel()
		for {
			if n, err := copyChunk(feed, chunks); err != nil {
				return
			} else if n == 0 {
				feed.Close()
			}
		}
	}()
	con := newPythonConsole(ctx)
	code := run(ctx, con, strings.Split(args.String(), "\x00"))
	if code == exitOK {
		// A program that ignores SIGCHLD sees every exit code as 0.
		con.tellPython(&pythonMessage{Kind: "done"})
	}
	return code
}

func copyChunk(w io.Writer, chunks io.Reader) (int64, error) {
	var size uint32
	if err := binary.Read(chunks, binary.LittleEndian, &size); err != nil {
		return 0, err
	}
	return io.CopyN(w, chunks, int64(size))
}

func newPythonConsole(ctx context.Context) *console {
	con := newConsole(ctx)
	con.python = true
	return con
}

// acceptInput tells Python that the output is open, by a byte on stdout, so that
// a bad name or option is an error of open and not of some later write.
func (c *console) acceptInput() (err error) {
	if c.python {
		_, err = c.stdout.Write([]byte{0})
	}
	return err
}

// A pythonMessage is an error or a warning for Python to raise, or says that a job is done.
type pythonMessage struct {
	Kind  string        `json:"kind"`
	Text  string        `json:"text"`
	Hint  string        `json:"hint,omitempty"`
	Errno syscall.Errno `json:"errno,omitempty"`
}

// errorKinds has the more exact kinds first, as an error may match several.
var errorKinds = []struct {
	err  error
	name string
}{
	{ccompress.ErrWrongEngine, "wrong engine"},
	{ccompress.ErrWrongModel, "wrong model"},
	{ccompress.ErrBadBlob, "bad blob"},
	{ccompress.ErrTooNew, "too new"},
	{ccompress.ErrNotArchive, "not an archive"},
	{ccompress.ErrOutputLimit, "output limit"},
	{ccompress.ErrTruncated, "truncated"},
	{ccompress.ErrDamaged, "damaged"},
	{fs.ErrExist, "exists"},
}

func describeToPython(err error) *pythonMessage {
	m := &pythonMessage{Kind: "other", Text: printable(err.Error())}
	if hinted, ok := errors.AsType[hintedError](err); ok {
		m.Hint = hinted.hint
	}
	for _, kind := range errorKinds {
		if errors.Is(err, kind.err) {
			m.Kind = kind.name
			return m
		}
	}
	if _, ok := errors.AsType[usageError](err); ok {
		m.Kind = "bad argument"
	} else if errors.As(err, &m.Errno) {
		m.Kind = "system"
	}
	return m
}

// tellPython writes a line of JSON to stderr. Python skips the other lines there.
func (c *console) tellPython(m *pythonMessage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	json.NewEncoder(c.stderr).Encode(m)
}
