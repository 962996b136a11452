package main

import (
	"os"
	"runtime/debug"
)

// tuneCollector trades memory for speed, within the promise of 150 MB plus
// 100 MB a thread. The Go runtime's own variables take precedence.
func tuneCollector(threads int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(400)
	// The limit is soft, and leaves out the program's code and embedded weights.
	debug.SetMemoryLimit((100 + 80*int64(threads)) << 20)
}
