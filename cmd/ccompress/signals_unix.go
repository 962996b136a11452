//go:build unix

package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// catchClosedPipe turns a write to a closed stdout from sudden death into an
// error, so that the engines are stopped first.
func catchClosedPipe() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}

// dieOfClosedPipe ends the process quietly, as other filters do under head(1).
// The Go runtime dies of SIGPIPE only in a write to stdout or stderr.
func dieOfClosedPipe() {
	signal.Reset(syscall.SIGPIPE)
	os.Stdout.Write([]byte{'\n'})
	os.Exit(exitFailure)
}

func isBrokenPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

func dieOf(sig os.Signal) {
	number := sig.(syscall.Signal)
	signal.Reset(sig)
	syscall.Kill(os.Getpid(), number)
	time.Sleep(time.Second) // another thread may be the one to receive it
	os.Exit(128 + int(number))
}
