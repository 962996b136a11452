package mix_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

var (
	full  = mix.Config{Kinds: 6, Contexts: 3, TableBits: 16}
	cheap = mix.Config{Kinds: 6, Contexts: 3, TableBits: 16, Cheap: true}
)

func forBothModes(t *testing.T, test func(*testing.T, mix.Config)) {
	t.Run("full", func(t *testing.T) { test(t, full) })
	t.Run("cheap", func(t *testing.T) { test(t, cheap) })
}

// codeAll codes each value with every method, and returns what they gave.
func codeAll(c *coder.Coder, m *mix.Coder, values []uint64) (got []uint64) {
	last := uint64(0)
	for _, v := range values {
		flags := uint64(0)
		if m.Flag(c, 0, v&1 != 0, last, 0) {
			flags++
		}
		if m.HintedFlag(c, 1, v&2 != 0, 1000, last) {
			flags += 2
		}
		got = append(got, flags,
			uint64(m.Symbol(c, 2, uint32(v)&0x7ff, 11, last, flags, 0)),
			uint64(m.Choice(c, 3, int(v%16), 16, last)),
			uint64(m.Int(c, 4, int64(v), last, 0)),
			m.Uint(c, 5, v, last, 0))
		last = got[len(got)-1]
	}
	return got
}

func TestRoundTrip(t *testing.T) {
	values := []uint64{0, 1, 2, 1<<15 - 1, 1 << 15, 1 << 16, math.MaxInt64, 1 << 63, math.MaxUint64}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		values = append(values, random.Uint64()>>random.IntN(64))
	}
	var want []uint64
	for _, v := range values {
		want = append(want, v&3, v&0x7ff, v%16, v, v)
	}
	forBothModes(t, func(t *testing.T, config mix.Config) {
		encoder := coder.NewEncoder()
		if !slices.Equal(codeAll(encoder, mix.New(config, ""), values), want) {
			t.Fatal("the encoder did not return its values")
		}
		got := codeAll(coder.NewDecoder(encoder.Finish()), mix.New(config, ""), make([]uint64, len(values)))
		if !slices.Equal(got, want) {
			t.Error("decoded other values")
		}
	})
}

// cost codes rule(context) for contexts 0 to 99, rounds times over, in bytes.
func cost(m *mix.Coder, rounds int, rule func(uint64) uint64) int {
	c := coder.NewEncoder()
	for i := range uint64(100 * rounds) {
		m.Symbol(c, 0, uint32(rule(i%100)&255), 8, i%100, 0)
	}
	return len(c.Finish())
}

func ruleA(context uint64) uint64 { return mix.Hash(context) }
func ruleB(context uint64) uint64 { return mix.Hash(context, 1) }

func TestLearnsFromContext(t *testing.T) {
	forBothModes(t, func(t *testing.T, config mix.Config) {
		if n := cost(mix.New(config, ""), 100, ruleA); n > 500 {
			t.Errorf("10,000 predictable bytes took %d", n)
		}
	})
}

func TestPriorsHelpButAreSoonOutweighed(t *testing.T) {
	forBothModes(t, func(t *testing.T, config mix.Config) {
		trainer := mix.NewTrainer(config, 14)
		for range 4 {
			m := mix.New(config, trainer.Snapshot())
			cost(m, 5, ruleA)
			trainer.Learn(m)
		}
		priors := trainer.Snapshot()
		if n := cost(mix.New(config, priors), 1, ruleA); n > 25 {
			t.Errorf("100 bytes that the priors know took %d", n)
		}
		m := mix.New(config, priors)
		cost(m, 10, ruleB)
		if n := cost(m, 1, ruleB); n > 25 {
			t.Errorf("100 bytes seen 10 times, against the priors, took %d", n)
		}
	})
}

func BenchmarkFlag(b *testing.B) {
	for name, config := range map[string]mix.Config{"full": full, "cheap": cheap} {
		b.Run(name, func(b *testing.B) {
			c, m := coder.NewEncoder(), mix.New(config, "")
			for i := uint64(0); b.Loop(); i++ {
				m.Flag(c, 0, mix.Hash(i)&7 == 0, i&255, i&15, 0)
			}
		})
	}
}
