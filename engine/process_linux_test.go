package engine

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ccompress/ccompress/internal/fakeengine"
)

// awaitDeath fails the test unless the process ends, reaped or not.
func awaitDeath(t *testing.T, pid int) {
	t.Helper()
	for range 1000 {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %d is still running", pid)
}

func TestEngineDiesWithItsHost(t *testing.T) {
	host := exec.Command(os.Args[0])
	host.Env = append(os.Environ(), hostVariable+"="+fake(t, fakeengine.Stall))
	output, err := host.StdoutPipe()
	if err == nil {
		err = host.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	var pid int
	_, err = fmt.Fscan(output, &pid)
	time.Sleep(300 * time.Millisecond) // let it stall, after which it ignores the end of its input
	host.Process.Kill()
	host.Wait()
	if err != nil {
		t.Fatal(err)
	}
	awaitDeath(t, pid)
}

func TestCloseKillsWhatAWrapperStarted(t *testing.T) {
	wrapper := filepath.Join(t.TempDir(), "wrapper")
	script := fmt.Sprintf("#!/bin/sh\nsleep 600 &\necho $! >\"$0.pid\"\n%q\n", fake(t, fakeengine.Normal))
	if err := os.WriteFile(wrapper, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	open(t, wrapper, 1).Close()
	text, _ := os.ReadFile(wrapper + ".pid")
	var pid int
	if _, err := fmt.Sscan(string(text), &pid); err != nil {
		t.Fatal(err)
	}
	awaitDeath(t, pid)
}
