package example

import "testing"

func TestDecode(t *testing.T) {
	decode(1, 1, true)
	decode(2, 1, true)
}
