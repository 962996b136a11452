package engine

import (
	"io"
	"os"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A directPipe is our end of a pipe, kept from Go's poller. That would pass
// each line from thread to thread and from core to core, which costs more than
// a shallow search should, and leaves cores idle. Here the thread that asks
// waits, and for a moment without even telling the scheduler.
type directPipe struct {
	file    *os.File
	silent  bool                         // it may wait without telling the scheduler
	control func(func(fd uintptr)) error // fails once the file is closed
	attempt func(fd uintptr)             // p.try, made once as it allocates

	// The transfer under way.
	trap   uintptr
	event  int16
	buffer []byte
	first  bool // this is its first attempt
	n      int
	errno  unix.Errno
}

// moment is how long one wait lasts, and so how late a Close is noticed.
const moment = 10 * time.Millisecond

// newPipe returns the two ends of a pipe from the engine, or to it, that is
// one of so many in use at once.
func newPipe(fromEngine bool, engines int) (ours io.ReadWriteCloser, theirs *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, os.NewSyscallError("pipe2", err)
	}
	// A silent wait holds one of the scheduler's threads, so each engine needs its own.
	p := &directPipe{silent: engines <= runtime.GOMAXPROCS(0)}
	if !fromEngine {
		ends[0], ends[1] = ends[1], ends[0]
	}
	p.file, theirs = os.NewFile(uintptr(ends[0]), "engine"), os.NewFile(uintptr(ends[1]), "engine")
	conn, err := p.file.SyscallConn()
	if err == nil {
		err = unix.SetNonblock(ends[0], true) // only now, or NewFile would give it to the poller
	}
	if err != nil {
		p.Close()
		theirs.Close()
		return nil, nil, err
	}
	p.control, p.attempt = conn.Control, p.try
	return p, theirs, nil
}

// try waits a moment for the pipe to be ready, and makes the call.
func (p *directPipe) try(fd uintptr) {
	wanted, limit := unix.PollFd{Fd: int32(fd), Events: p.event}, unix.NsecToTimespec(int64(moment))
	// Whatever comes of the wait, the call tells how things stand.
	switch {
	case p.first && p.event == unix.POLLOUT: // there is nearly always room
	case p.first && p.silent:
		unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&wanted)), 1, uintptr(unsafe.Pointer(&limit)), 0, 0, 0)
	default:
		unix.Syscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&wanted)), 1, uintptr(unsafe.Pointer(&limit)), 0, 0, 0)
	}
	n, _, errno := unix.RawSyscall(p.trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p.buffer))), uintptr(len(p.buffer)))
	p.n, p.errno = int(n), errno
}

// transfer makes one successful call.
func (p *directPipe) transfer(trap uintptr, event int16, b []byte) (int, error) {
	p.trap, p.event, p.buffer = trap, event, b
	for p.first = true; ; p.first = false {
		switch err := p.control(p.attempt); {
		case err != nil:
			return 0, err
		case p.errno == unix.EAGAIN:
		case p.errno != 0:
			return 0, p.errno
		case p.n == 0:
			return 0, io.EOF
		default:
			return p.n, nil
		}
	}
}

func (p *directPipe) Close() error { return p.file.Close() }

func (p *directPipe) Read(b []byte) (int, error) { return p.transfer(unix.SYS_READ, unix.POLLIN, b) }

func (p *directPipe) Write(b []byte) (written int, err error) {
	for n := 0; written < len(b) && err == nil; written += n {
		n, err = p.transfer(unix.SYS_WRITE, unix.POLLOUT, b[written:])
	}
	return written, err
}
