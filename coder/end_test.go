package coder_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/ccompress/ccompress/coder"
)

func TestEndedAcceptsOnlyWhatFinishWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	accepted := 0
	for range 50_000 {
		data := make([]byte, random.IntN(5))
		for i := range data {
			data[i] = byte(random.IntN(256) * random.IntN(2))
		}
		d, e := coder.NewDecoder(data), coder.NewEncoder()
		for range random.IntN(8) {
			n := 1 + random.Uint32N(40)
			e.Uniform(d.Uniform(0, n), n)
		}
		if written := e.Finish(); d.Ended() != bytes.Equal(written, data) {
			t.Fatalf("Ended is %t for %x, where Finish writes %x", d.Ended(), data, written)
		} else if d.Ended() {
			accepted++
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d inputs were accepted", accepted)
	}
}
