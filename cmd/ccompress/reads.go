package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ccompress/ccompress/internal/files/safefile"
)

// A readSet holds the files that a run reads: its operands, models and engines.
// No output or temporary file may be one of them, even with -f.
type readSet struct{ safefile.Set }

// filesRead returns the set of the named files, where "-" is stdin.
func filesRead(names ...string) readSet {
	s := readSet{safefile.Set{}}
	for _, name := range names {
		s.add(name)
	}
	return s
}

func (s readSet) add(name string) {
	if name != standardStream {
		s.Add(name)
	} else if info, err := os.Stdin.Stat(); err == nil {
		s.AddInfo(info)
	}
}

// create starts an output file, which force lets replace any file outside the set.
func (s readSet) create(target string, force bool) (*safefile.File, error) {
	if err := s.checkOutput(target); err != nil {
		return nil, err
	}
	file, err := safefile.Create(target, safefile.Existing(force))
	return file, explainCreateError(err)
}

// checkOutput refuses a target, or "-" for stdout, whose writing would harm a file of the set.
func (s readSet) checkOutput(target string) error {
	if target == standardStream {
		if info, err := os.Stdout.Stat(); err == nil && s.HasInfo(info) {
			return errors.New("stdout is the same file as one that this run reads")
		}
		return nil
	}
	if s.Has(target) {
		return withHint(fmt.Errorf("the output %s is the same file as one that this run reads", target), "choose another output")
	}
	return s.checkTemporaries(safefile.Temporaries(target))
}

func (s readSet) checkTemporaries(names []string) error {
	if i := slices.IndexFunc(names, s.Has); i >= 0 {
		return withHint(fmt.Errorf("this run reads %s, which has the name of the output's temporary file", names[i]), "rename it, or choose another output")
	}
	return nil
}
