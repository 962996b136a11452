package main

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTuneSchedulerKeepsNiceness(t *testing.T) {
	runtime.LockOSThread() // for good, so that the niceness ends with the thread
	if err := unix.SchedSetAttr(0, &unix.SchedAttr{Policy: unix.SCHED_NORMAL, Nice: 19}, 0); err != nil {
		t.Skipf("the scheduler cannot be set here: %v", err)
	}
	tuneScheduler()
	if got, err := unix.SchedGetAttr(0, 0); err != nil || got.Policy != unix.SCHED_BATCH || got.Nice != 19 {
		t.Errorf("got %+v, %v", got, err)
	}
}
