package main

import (
	"fmt"
	"math"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// childrensShare waits for a process to exit, without reaping it, and returns
// the share of its CPU time that its children took. Once it is reaped, only
// the sum is to be had.
func childrensShare(pid int) float64 {
	for unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil) == unix.EINTR {
	}
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return math.NaN()
	}
	// In proc(5), the name ends field 2, and the times are fields 14 to 17.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var user, system, childUser, childSystem float64
	if _, err := fmt.Sscan(strings.Join(fields[14-3:], " "), &user, &system, &childUser, &childSystem); err != nil {
		return math.NaN()
	}
	return (childUser + childSystem) / (user + system + childUser + childSystem)
}
