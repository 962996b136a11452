//go:build unix && !linux

package engine

import "syscall"

// childAttributes gives the engine a process group of its own. If this process
// dies without the chance to kill it, the end of its input makes it quit.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
