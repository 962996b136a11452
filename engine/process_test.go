package engine

import (
	"context"
	"fmt"
	"os"
)

const hostVariable = "CCOMPRESS_TEST_HOST"

// interceptHost turns the test binary into a program that uses the engine named
// by hostVariable. It prints the engine's process number, and searches on.
func interceptHost() {
	path := os.Getenv(hostVariable)
	if path == "" {
		return
	}
	if pool, err := Open(context.Background(), path, 1, Options{}); err == nil {
		e := pool.idle[0]
		fmt.Println(e.process.child.Pid)
		_, _ = scoreRandomGame(e, startFEN, 40, 1)
	}
	os.Exit(1)
}
