package engine

import "syscall"

// childAttributes gives the engine a process group of its own, and has the
// kernel kill it if this process dies without the chance to.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
