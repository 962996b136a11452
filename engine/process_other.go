//go:build !unix

package engine

import (
	"os"
	"syscall"
)

func childAttributes() *syscall.SysProcAttr { return nil }

// killGroup kills the child, which fails only if it is gone already. An engine
// that the child started quits at the end of its input.
func killGroup(child *os.Process) { _ = child.Kill() }
