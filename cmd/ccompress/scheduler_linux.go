package main

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// tuneScheduler tells Linux that this is batch work, which keeps its share of
// the processor but does not interrupt others when it wakes. Otherwise each
// line that an engine prints would interrupt that engine, which costs a sixth
// of the codec's speed. Later threads and engines inherit the policy. It is only
// a hint, and a policy that the user has chosen stays.
func tuneScheduler() {
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		id, err := strconv.Atoi(thread.Name())
		if err != nil {
			continue
		}
		if old, err := unix.SchedGetAttr(id, 0); err == nil && old.Policy == unix.SCHED_NORMAL {
			_ = unix.SchedSetAttr(id, &unix.SchedAttr{Policy: unix.SCHED_BATCH, Nice: old.Nice, Flags: old.Flags}, 0)
		}
	}
}
