package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// cleanupGrace is how long a signalled process may take to stop its engines
// and remove its temporary files.
const cleanupGrace = 5 * time.Second

// watchSignals returns a context that SIGINT, SIGTERM and SIGHUP cancel. After
// cleaning up, the caller calls dieIfSignalled, so that the parent sees the
// signal and, if it is a shell, stops its script too.
func watchSignals() (ctx context.Context, dieIfSignalled func()) {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(sig) { // as under nohup
			signal.Notify(signals, sig)
		}
	}
	catchClosedPipe()

	var received os.Signal // set before ctx is cancelled
	go func() {
		received = <-signals
		cancel()
		time.Sleep(cleanupGrace)
		dieOf(received)
	}()
	return ctx, func() {
		if ctx.Err() != nil {
			dieOf(received)
		}
	}
}
