package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ccompress/ccompress/internal/files/unpack"
)

const suffix = ".ccz"

// A fatalError would happen again with every other file.
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

// An operand names an input, or a directory with what went wrong in it.
type operand struct {
	name string
	err  error
}

func operandsOf(names []string) (operands []operand) {
	for _, name := range names {
		operands = append(operands, operand{name: name})
	}
	return operands
}

// forEach does the work on each named file. It reports a failure and goes on
// to the next file.
func forEach(ctx context.Context, con *console, operands []operand, work func(name string) error) (result error) {
	for _, o := range operands {
		name, err := o.name, o.err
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

// listInputs returns the operands, with the files under directories if -r is
// set. All are known before the first is read, so that no output replaces one.
func (j *job) listInputs(names []string) (inputs []operand) {
	for _, name := range names {
		if j.recursive && j.isDirectory(name) {
			inputs = append(inputs, j.listDirectory(name)...)
		} else {
			inputs = append(inputs, operand{name: name})
		}
	}
	return inputs
}

// listDirectory returns the wanted files under dir, and says so if there is none.
func (j *job) listDirectory(dir string) (inputs []operand) {
	var packed int64
	walk(dir, func(name string, err error) {
		if err != nil || j.wants(name) {
			inputs = append(inputs, operand{name, err})
		} else if unpack.HoldsPGN(name) {
			packed++
		}
	})
	switch {
	case len(inputs) > 0:
	case j.readsArchives():
		j.con.notef("%s: found no %s file", dir, suffix)
	default:
		j.con.notef("%s: found no .pgn file", dir)
		if packed > 0 {
			j.con.notef("hint: use --unpack to take the %s there", plural(packed, "packed file"))
		}
	}
	return inputs
}

func (j *job) isDirectory(name string) bool {
	info, err := j.stat(name)
	return name != standardStream && err == nil && info.IsDir()
}

// walk visits the regular files under dir in sorted order, and the directories
// that it cannot read. It follows no links.
func walk(dir string, visit func(name string, err error)) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		visit(dir, err)
	}
	if !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(filepath.Separator) // filepath.Join would turn "link/.." into "."
	}
	for _, entry := range entries {
		if entry.IsDir() {
			walk(dir+entry.Name(), visit)
		} else if entry.Type().IsRegular() {
			visit(dir+entry.Name(), nil)
		}
	}
}

func (j *job) wants(name string) bool {
	if j.readsArchives() {
		return unpack.HasSuffix(name, suffix)
	}
	return unpack.HasSuffix(name, ".pgn") || j.unpack && unpack.HoldsPGN(name)
}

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
	case !j.readsArchives() && !j.force && unpack.HasSuffix(name, suffix):
		return "", withHint(errors.New("already has the "+suffix+" suffix"), "use -d to decompress it, or -f to compress it again")
	case *j.outputName != "":
		return *j.outputName, nil
	case j.toStdout || name == standardStream:
		return standardStream, nil
	case !j.decompress:
		if j.unpack {
			name = unpack.InnerName(name)
		}
		return name + suffix, nil
	case !unpack.HasSuffix(name, suffix) || len(filepath.Base(name)) == len(suffix):
		return "", withHint(errors.New("the name is not of the form FILE"+suffix), "use -c or -o to say where the output goes")
	}
	if name = name[:len(name)-len(suffix)]; name == standardStream {
		return "." + string(filepath.Separator) + name, nil
	}
	return name, nil
}
