package coder_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ccompress/ccompress/coder"
)

func Example() {
	// One function describes the data for both directions.
	code := func(c *coder.Coder, rainy bool, day uint32) (bool, uint32) {
		return c.Bit(rainy, coder.Half/4), c.Uniform(day, 7)
	}
	encoder := coder.NewEncoder()
	code(encoder, true, 5)
	data := encoder.Finish()
	rainy, day := code(coder.NewDecoder(data), false, 0)
	fmt.Println(len(data), rainy, day)
	// Output: 1 true 5
}

// codeRandom codes n values of all three sorts, drawn by their probabilities, and
// returns them with their ideal length in bits.
func codeRandom(c *coder.Coder, seed uint64, n int) (values []int, ideal float64) {
	r := rand.New(rand.NewPCG(seed, 0))
	weights := []uint32{1, 70000, 3, 1 << 24, 1 << 22}
	const total = 1 + 70000 + 3 + 1<<24 + 1<<22
	// A decoder is shown nothing of the values.
	shown := func(v int) int {
		if c.Decoding() {
			return 0
		}
		return v
	}
	for range n {
		v, probability := 0, 0.0
		switch r.IntN(3) {
		case 0:
			p := 1 + r.IntN(65535)>>r.IntN(16)
			v, probability = r.IntN(65536), 1-float64(p)/65536
			if c.Bit(shown(v) < p, coder.Prob(p)) {
				v, probability = 1, 1-probability
			} else {
				v = 0
			}
		case 1:
			limit := 1 + r.IntN(1<<30)>>r.IntN(31)
			v, probability = int(c.Uniform(uint32(shown(r.IntN(limit))), uint32(limit))), 1/float64(limit)
		default:
			v = c.Weighted(shown(r.IntN(len(weights))), weights, total)
			probability = float64(weights[v]) / total
		}
		values, ideal = append(values, v), ideal-math.Log2(probability)
	}
	return values, ideal
}

func TestRoundTripWithinAByteOfIdeal(t *testing.T) {
	for seed := range uint64(3000) {
		n := int(seed % 40)
		if seed < 3 {
			n = 200_000
		}
		encoder := coder.NewEncoder()
		want, ideal := codeRandom(encoder, seed, n)
		spent := encoder.Spent()
		data := encoder.Finish()
		if got := float64(8 * len(data)); got > ideal+8.1 || math.Abs(float64(spent)/256-ideal) > 0.1 {
			t.Fatalf("seed %d: %v bits written, %d/256 spent, ideal %.2f", seed, got, spent, ideal)
		}
		decoder := coder.NewDecoder(data)
		if got, _ := codeRandom(decoder, seed, n); !slices.Equal(got, want) {
			t.Fatalf("seed %d: decoded other values", seed)
		}
		if decoder.Overrun() || decoder.Spent() != spent {
			t.Fatalf("seed %d: overrun %v, spent %d, want %d", seed, decoder.Overrun(), decoder.Spent(), spent)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add([]byte{}, uint32(3))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff"), uint32(1000003))
	f.Fuzz(func(t *testing.T, data []byte, n uint32) {
		c := coder.NewDecoder(data)
		n = max(n, 2)
		for range 8*len(data) + 16 {
			if v := c.Uniform(0, n); v >= n {
				t.Fatalf("read %d, want under %d", v, n)
			}
		}
		if !c.Overrun() {
			t.Fatal("read more bits than the data holds, without an overrun")
		}
	})
}

func TestLogarithms(t *testing.T) {
	for x := uint64(1); x < 1<<62; x += x/97 + 1 {
		if got, want := coder.Log2(x), 256*math.Log2(float64(x)); math.Abs(float64(got)-want) > 1 {
			t.Fatalf("Log2(%d) = %d, want %.1f", x, got, want)
		}
	}
	for x := -5000; x <= 5000; x++ {
		want := 65536 / (1 + math.Exp2(float64(-x)/256))
		if got := coder.Squash(x); got == 0 || math.Abs(float64(got)-want) > 1 {
			t.Fatalf("Squash(%d) = %d, want %.1f", x, got, want)
		}
		if back := coder.Stretch(coder.Squash(x)); x > -2000 && x < 2000 && (back < x-2 || back > x+2) {
			t.Fatalf("Stretch(Squash(%d)) = %d", x, back)
		}
	}
}
