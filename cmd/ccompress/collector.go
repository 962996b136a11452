package main

import (
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/ccompress/ccompress/internal/sys/hugepage"
)

// prepareHeap saves the page faults of the first block, which are a twentieth
// of the fast codec's time on a few megabytes. Less input would not fill the
// huge pages, and a virtual machine can be slow to provide them.
func prepareHeap(inputSize int64) {
	if inputSize >= 2<<20 {
		heapPrepared.Do(func() { hugepage.PrepareHeap(40 << 20) })
	}
}

var heapPrepared sync.Once

// tuneCollector trades memory for speed, within the promise of 150 MB plus
// 100 MB a thread, and extra bytes on top. The Go runtime's own variables take
// precedence.
func tuneCollector(threads int, extra int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(400)
	// The limit is soft, and leaves out the program's code and embedded weights.
	debug.SetMemoryLimit((100+80*int64(threads))<<20 + extra)
}

// A windowed reader raises the memory limit by what its first read allocates,
// which for packed input is the window. One that is larger than the limit would
// keep the collector running all the time.
type windowed struct {
	io.Reader
	threads int
	begun   bool
}

func (w *windowed) Read(p []byte) (int, error) {
	if w.begun {
		return w.Reader.Read(p)
	}
	w.begun = true
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	n, err := w.Reader.Read(p)
	runtime.ReadMemStats(&after)
	tuneCollector(w.threads, int64(after.TotalAlloc-before.TotalAlloc))
	return n, err
}
