package archive

import (
	"context"
	"errors"
	"sync"
)

var errClosed = errors.New("use after Close or Abort")

// A crew is the goroutines and engines of one run. It has goroutines only
// while blocks are being coded, and its first error ends it.
type crew struct {
	Options
	ctx  context.Context
	fail context.CancelCauseFunc

	jobs    sync.WaitGroup
	threads chan struct{} // holds a token for each job at work
	started chan struct{} // closed when the latest job is at work
	release func()        // stops the engines, if they are the crew's own

	progressMu sync.Mutex
	progress   int64
}

func newCrew(ctx context.Context, o Options) (*crew, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	c := &crew{Options: o.withDefaults(), started: make(chan struct{}), release: func() {}}
	close(c.started)
	c.threads = make(chan struct{}, c.Threads)
	c.ctx, c.fail = context.WithCancelCause(ctx)
	if c.Engines == nil {
		c.Engines = NewEngines(c.EnginePaths, c.Threads)
		c.release = c.Engines.Close
		context.AfterFunc(c.ctx, c.release)
	}
	return c, nil
}

// window is the most blocks in flight. Those beyond one for each thread keep
// the threads busy while a slow block holds up the output.
func (c *crew) window() int { return c.Threads + (c.Threads+1)/2 }

// start runs work when a thread is free, in the order of the calls, and then
// after, which needs no thread. Once the run has ended it skips work.
func (c *crew) start(work, after func()) {
	previous, started := c.started, make(chan struct{})
	c.started = started
	c.jobs.Go(func() {
		<-previous
		c.threads <- struct{}{}
		close(started)
		if c.err() == nil {
			work()
		}
		<-c.threads
		after()
	})
}

// err returns what has ended the run, if anything has.
func (c *crew) err() error { return context.Cause(c.ctx) }

// stop ends the run, leaves nothing running, and returns the first error.
func (c *crew) stop(err error) error {
	c.fail(err)
	c.jobs.Wait()
	c.release()
	return c.err()
}

// tracker returns a function to call as work on a block of text goes on.
func (c *crew) tracker(size int) func(done, total int) {
	var counted int64
	return func(done, total int) {
		if c.Progress == nil {
			return
		}
		c.progressMu.Lock()
		defer c.progressMu.Unlock()
		if now := int64(size) * int64(min(done, total)) / int64(max(total, 1)); now > counted {
			c.progress += now - counted
			counted = now
			c.Progress(c.progress)
		}
	}
}
