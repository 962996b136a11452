package main

import (
	"math"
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

// tuneGC trades memory for speed, within the promise of 150 MB plus
// 100 MB a thread, and extra bytes on top. The Go runtime's own variables take
// precedence.
func tuneGC(threads int, extra int64) {
	if userTunesGC() {
		return
	}
	debug.SetGCPercent(400)
	// The limit is soft, and leaves out the program's code and embedded weights.
	debug.SetMemoryLimit((100+80*int64(threads))<<20 + extra)
}

// liftMemoryLimit is for the table of --unique, which grows without bound and is
// quick to scan.
func liftMemoryLimit() {
	if !userTunesGC() {
		debug.SetMemoryLimit(math.MaxInt64)
		debug.SetGCPercent(50)
	}
}

func userTunesGC() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// allowingForWindow raises the memory limit by what open allocates, which for
// packed input is the window. One that is larger than the limit would keep the
// collector running all the time.
func allowingForWindow(threads int, open func() error) error {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := open()
	runtime.ReadMemStats(&after)
	tuneGC(threads, int64(after.TotalAlloc-before.TotalAlloc))
	return err
}
