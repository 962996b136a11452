//go:build unix

package engine

import (
	"os"
	"syscall"
)

// killGroup kills the child's whole process group, as an engine is often a
// script that starts the real one. It fails only if they are gone already.
func killGroup(child *os.Process) {
	_ = syscall.Kill(-child.Pid, syscall.SIGKILL)
	_ = child.Kill() // in case it has left its group
}
