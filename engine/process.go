package engine

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Limits on what an engine may print in answer to one request.
const (
	maxLine   = 64 << 10
	maxAnswer = 16 << 20
)

// tick is the watchdog's unit of time. Counting ticks, unlike a deadline, costs
// a request nothing, and does not blame the engine for the time that this
// process was suspended.
var tick = time.Second

// A process is a running program that answers requests with lines of text.
// Only stop and failure may be called concurrently with other methods.
type process struct {
	child    *os.Process
	stdin    io.WriteCloser
	stdout   io.Closer
	lines    *bufio.Reader
	answered int // bytes read since the last request

	remarks excerpt // of stdout since the last request, less what UCI asks for
	stderr  excerpt // complete once exited is closed

	ticksLeft atomic.Int64 // for the pending request; negative if there is none

	stopOnce sync.Once
	stopped  chan struct{}
	cause    error // why it was stopped; set before stopped is closed

	exited chan struct{}
	status *os.ProcessState // set before exited is closed
}

// startProcess starts one of a pool of so many processes, in the directory dir.
func startProcess(dir, path string, poolSize int) (*process, error) {
	stdin, childIn, err := newPipe(false, poolSize)
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := newPipe(true, poolSize)
	if err != nil {
		stdin.Close()
		return nil, err
	}
	defer childOut.Close()

	p := &process{
		stdin:   stdin,
		stdout:  stdout,
		lines:   bufio.NewReaderSize(stdout, maxLine),
		stopped: make(chan struct{}),
		exited:  make(chan struct{}),
	}
	cmd := exec.Command(path)
	cmd.Stdin, cmd.Stdout, cmd.SysProcAttr = childIn, childOut, childAttributes()
	cmd.Dir, cmd.Stderr = dir, &p.stderr
	cmd.WaitDelay = tick / 10 // what it has started may hold stderr open
	started := make(chan error)
	go p.run(cmd, started)
	if err := <-started; err != nil {
		stdin.Close()
		stdout.Close()
		return nil, err
	}
	go p.watch()
	return p, nil
}

// run starts the program and reaps it.
func (p *process) run(cmd *exec.Cmd, started chan<- error) {
	// Linux kills the child when the thread that started it ends, so that
	// thread must outlive it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	err := cmd.Start()
	p.child = cmd.Process
	started <- err
	if err != nil {
		return
	}
	_ = cmd.Wait() // the state says all that the error would
	p.status = cmd.ProcessState
	killGroup(p.child)
	close(p.exited)
}

// watch stops the process when a request runs out of ticks.
func (p *process) watch() {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-p.stopped:
			return
		case <-ticker.C:
			if p.ticksLeft.Add(-1) == 0 {
				p.stop(errors.New("stalled: no answer in time"))
			}
		}
	}
}

// request sends text, and gives the program so many ticks until done is called.
func (p *process) request(text []byte, ticks int64) error {
	p.answered, p.remarks = 0, p.remarks[:0]
	p.ticksLeft.Store(ticks)
	if _, err := p.stdin.Write(text); err == nil {
		return nil
	}
	for { // it may have said why it does not listen
		if _, err := p.readLine(); err != nil {
			return err
		}
	}
}

// done says that the answer to the request is complete.
func (p *process) done() { p.ticksLeft.Store(-1) }

// readLine returns the next line of the answer, valid until the next call.
func (p *process) readLine() ([]byte, error) {
	line, err := p.lines.ReadSlice('\n')
	p.answered += len(line)
	switch {
	case p.failure() != nil: // a search that stop cuts short still gets an answer
		return nil, p.stop(nil)
	case err == bufio.ErrBufferFull || p.answered > maxAnswer:
		return nil, p.stop(errors.New("printed without end"))
	case err != nil:
		return nil, p.lost()
	}
	p.remarks.note(line)
	return bytes.TrimSpace(line), nil
}

// lost explains a broken pipe.
func (p *process) lost() error {
	select {
	case <-p.exited:
		return p.stop(fmt.Errorf("ended unexpectedly (%v)%s", p.status, quoteOutput(p.remarks, p.stderr)))
	case <-time.After(time.Second):
		return p.stop(errors.New("closed its input or output"))
	}
}

// stop ends the program and waits until it is gone. It returns the cause given
// to the first call, as later failures are only its effects.
//
// The program gets a tick to quit at the end of its input before it is killed:
// Stockfish 18 frees its network in shared memory only when it quits.
func (p *process) stop(cause error) error {
	p.stopOnce.Do(func() {
		p.cause = cause
		close(p.stopped)
		p.stdin.Close()
		select {
		case <-p.exited: // its number may belong to another process by now
		case <-time.After(tick):
			killGroup(p.child)
		}
		p.stdout.Close() // only now, or a last line would kill it with SIGPIPE
		<-p.exited
	})
	return p.cause
}

// failure returns why the process was stopped, or nil if it was not.
func (p *process) failure() error {
	select {
	case <-p.stopped:
		return p.cause
	default:
		return nil
	}
}
