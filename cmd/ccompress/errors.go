package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// errReported fails a command whose errors are already on stderr.
var errReported = errors.New("failed")

// A usageError is a mistake on the command line. It makes the exit code 2.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// A hintedError carries the user's next step, which is shown on its own line.
type hintedError struct {
	error
	hint string
}

func (e hintedError) Unwrap() error { return e.error }

func withHint(err error, hint string) error {
	return hintedError{err, hint}
}

// explainFlagError makes a usage error of pflag's, and tells those who expect
// gzip's -1 to -9 what to use.
func explainFlagError(err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if rest := unknown.GetSpecifiedShortnames(); strings.IndexAny(rest, "0123456789") == 0 {
			return usagef("there are no levels such as -%c: use --fast, --best or --codec", rest[0])
		}
	}
	return usageError{err}
}
