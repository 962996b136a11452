package main

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/ccompress/ccompress/internal/files/unpack"
)

const suffix = ".ccz"

// A fatalError would happen again with every other file.
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

// forEach does the work on each named file. It reports a failure and goes on
// to the next file.
func forEach(ctx context.Context, con *console, names iter.Seq2[string, error], work func(name string) error) (result error) {
	for name, err := range names {
		if err == nil {
			err = work(name)
		}
		if fatal, ok := errors.AsType[fatalError](err); ok {
			return fatal
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errClosedStdout):
			return err
		case err != nil:
			con.report(inFile(name, err))
			result = errReported
		}
	}
	return result
}

// inputNames gives the operands, with the files under directories if -r is set.
func (j *job) inputNames(operands []string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, name := range operands {
			if j.recursive && j.isDirectory(name) {
				if !j.walk(name, yield) {
					return
				}
			} else if !yield(name, nil) {
				return
			}
		}
	}
}

func (j *job) isDirectory(name string) bool {
	info, err := j.stat(name)
	return name != standardStream && err == nil && info.IsDir()
}

// walk yields the wanted files under dir in sorted order, and follows no links.
func (j *job) walk(dir string, yield func(string, error) bool) bool {
	entries, err := os.ReadDir(dir)
	if err != nil && !yield(dir, err) {
		return false
	}
	if !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(filepath.Separator) // filepath.Join would turn "link/.." into "."
	}
	for _, entry := range entries {
		name := dir + entry.Name()
		if entry.IsDir() && !j.walk(name, yield) {
			return false
		}
		if entry.Type().IsRegular() && j.wants(name) && !yield(name, nil) {
			return false
		}
	}
	return true
}

func (j *job) wants(name string) bool {
	if j.readsArchives() {
		return hasSuffix(name, suffix)
	}
	if j.unpack {
		name, _ = unpack.CutSuffix(name)
	}
	return hasSuffix(name, ".pgn")
}

func hasSuffix(name, suffix string) bool { return strings.EqualFold(filepath.Ext(name), suffix) }

// derivesOutputName reports whether each output is named after its input.
func (j *job) derivesOutputName() bool {
	return !j.toStdout && *j.outputName == "" && !j.test && !j.list
}

// stat follows a link unless that would leave a surprising file beside it.
func (j *job) stat(name string) (fs.FileInfo, error) {
	if j.derivesOutputName() && !j.force {
		return os.Lstat(name)
	}
	return os.Stat(name)
}

// open opens an input, if it is of a kind that the flags allow.
func (j *job) open(ctx context.Context, name string) (*input, error) {
	if name != standardStream {
		if err := j.checkKind(name); err != nil {
			return nil, err
		}
	}
	in, err := openInput(ctx, name)
	if err == nil && j.readsArchives() && !j.force && isTerminal(in.file) {
		in.Close()
		return nil, withHint(errors.New("will not read an archive from a terminal"), "name a file, or use -f")
	}
	return in, err
}

func (j *job) checkKind(name string) error {
	switch info, err := j.stat(name); {
	case err != nil:
		return err
	case info.IsDir():
		return withHint(errors.New("is a directory"), "use -r to take the files under it")
	case info.Mode()&fs.ModeSymlink != 0:
		return withHint(errors.New("is a symbolic link"), "use -f, -c or -o to follow it")
	case !info.Mode().IsRegular() && j.derivesOutputName():
		return withHint(errors.New("is not a regular file"), "use -c or -o to read it")
	}
	return nil
}

// target returns the name of an input's output, which may stand for stdout.
func (j *job) target(name string) (string, error) {
	switch {
	case !j.readsArchives() && !j.force && hasSuffix(name, suffix):
		return "", withHint(errors.New("already has the "+suffix+" suffix"), "use -d to decompress it, or -f to compress it again")
	case *j.outputName != "":
		return *j.outputName, nil
	case j.toStdout || name == standardStream:
		return standardStream, nil
	case !j.decompress:
		if j.unpack {
			name, _ = unpack.CutSuffix(name)
		}
		return name + suffix, nil
	case !hasSuffix(name, suffix) || len(filepath.Base(name)) == len(suffix):
		return "", withHint(errors.New("the name is not of the form FILE"+suffix), "use -c or -o to say where the output goes")
	}
	if name = name[:len(name)-len(suffix)]; name == standardStream {
		return "." + string(filepath.Separator) + name, nil
	}
	return name, nil
}
