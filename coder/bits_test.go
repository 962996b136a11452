package coder_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/ccompress/ccompress/coder"
)

func ExampleBits() {
	var b coder.Bits
	b.Append(0b101, 3)
	b.Append(0xff, 7)
	fmt.Printf("%d bits: %08b; from offset 1: %04b\n", b.Size(), b.Bytes(), b.Get(1, 4))
	// Output: 10 bits: [10111111 11000000]; from offset 1: 0111
}

func TestBitsAgreeWithDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var b coder.Bits
	digits := ""
	for range 300 {
		v, n := random.Uint64(), random.IntN(65)
		b.Append(v, n)
		digits += fmt.Sprintf("%064b", v)[64-n:]
		if b.Size() != len(digits) || len(b.Bytes()) != (len(digits)+7)/8 {
			t.Fatalf("%d bits in %d bytes, want %d bits", b.Size(), len(b.Bytes()), len(digits))
		}
	}
	digits += fmt.Sprintf("%0128b", 0)
	for offset := range b.Size() + 64 {
		n := random.IntN(65)
		want, _ := strconv.ParseUint("0"+digits[offset:offset+n], 2, 64)
		if got := b.Get(offset, n); got != want {
			t.Fatalf("Get(%d, %d) = %b, want %b", offset, n, got, want)
		}
	}
}

func TestNewBitsLeavesItsDataAlone(t *testing.T) {
	data := []byte{0xa5, 0x5a}
	b := coder.NewBits(data[:1])
	b.Append(1, 1)
	if !bytes.Equal(b.Bytes(), []byte{0xa5, 0x80}) || data[1] != 0x5a {
		t.Errorf("bits are %x and data is %x, want a580 and a55a", b.Bytes(), data)
	}
}
