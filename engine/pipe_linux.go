package engine

import (
	"io"
	"os"
	"syscall"
	"unsafe"
)

// A quietPipe reads or writes a non-blocking pipe without telling the Go
// scheduler of each system call. Telling it wakes the runtime's monitor thread,
// which adds two thirds to our cost of a shallow search.
type quietPipe struct {
	conn    syscall.RawConn
	attempt func(fd uintptr) (finished bool) // p.call, made once as it allocates

	trap   uintptr
	buffer []byte
	n      int
	errno  syscall.Errno
}

// quiet returns a cheaper way to use one end of an [os.Pipe]. Closing f still
// ends a wait.
func quiet(f *os.File) io.ReadWriter {
	conn, err := f.SyscallConn()
	if err != nil {
		return f
	}
	p := &quietPipe{conn: conn}
	p.attempt = p.call
	return p
}

func (p *quietPipe) call(fd uintptr) bool {
	n, _, errno := syscall.RawSyscall(p.trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p.buffer))), uintptr(len(p.buffer)))
	p.n, p.errno = int(n), errno
	return errno != syscall.EAGAIN
}

// transfer makes one successful call, with wait to wait until the pipe is ready.
func (p *quietPipe) transfer(wait func(func(uintptr) bool) error, trap uintptr, b []byte) (int, error) {
	p.trap, p.buffer = trap, b
	switch err := wait(p.attempt); {
	case err != nil:
		return 0, err
	case p.errno != 0:
		return 0, p.errno
	case p.n == 0:
		return 0, io.EOF
	}
	return p.n, nil
}

func (p *quietPipe) Read(b []byte) (int, error) {
	return p.transfer(p.conn.Read, syscall.SYS_READ, b)
}

func (p *quietPipe) Write(b []byte) (written int, err error) {
	for n := 0; written < len(b) && err == nil; written += n {
		n, err = p.transfer(p.conn.Write, syscall.SYS_WRITE, b[written:])
	}
	return written, err
}
