package main

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func catchClosedPipe() {}

func dieOfClosedPipe() { os.Exit(exitFailure) }

func isBrokenPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}

func dieOf(os.Signal) { os.Exit(exitFailure) }
