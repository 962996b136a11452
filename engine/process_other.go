//go:build !unix

package engine

import (
	"os"
	"syscall"
)

func childAttributes() *syscall.SysProcAttr { return nil }

// killFamily kills the child, which fails only if it is gone already. An engine
// that the child started quits at the end of its input.
func killFamily(child *os.Process) { _ = child.Kill() }
