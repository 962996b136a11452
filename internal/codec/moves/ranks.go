package moves

import (
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/rank"
)

// asked is how many of the best moves get a decision of their own.
const asked = 5

// ranks codes a move by its rank: is it the first? the second? Each chance
// starts from the weights, and is bent by how such decisions have gone, which
// fits the coder to the players of a file and to the engine in use.
type ranks struct {
	bends [asked]bend
	moves []int
}

// A bend corrects a logit x by (slope*x/256 + offset)/65536.
type bend struct{ slope, offset int32 }

// code returns the index of the move played. It spoils the ranking's weights.
func (k *ranks) code(c *coder.Coder, r *rank.Ranking, played int) int {
	weights, total := r.Weights, r.Total
	k.moves = k.moves[:0]
	for i := range weights {
		k.moves = append(k.moves, i)
	}
	for place := 0; place < asked && len(weights) > 1; place++ {
		best, last := heaviest(weights), len(weights)-1
		total -= weights[best]
		logit := coder.Log2(uint64(weights[best])) - coder.Log2(uint64(total))
		if k.bends[place].code(c, best == played, logit) {
			return k.moves[best]
		}
		if played == last {
			played = best
		}
		weights[best], k.moves[best], weights = weights[last], k.moves[last], weights[:last]
	}
	return k.moves[c.Weighted(played, weights, total)]
}

func heaviest(weights []uint32) int {
	var best uint64
	for i, w := range weights {
		best = max(best, uint64(w)<<32|uint64(i))
	}
	return int(uint32(best))
}

func (b *bend) code(c *coder.Coder, bit bool, logit int) bool {
	x := int64(min(max(logit, -coder.MaxLogit), coder.MaxLogit))
	p := coder.Squash(int(x + (int64(b.slope)*x>>8+int64(b.offset))>>16))
	bit = c.Bit(bit, p)
	miss := missOf(bit, p)
	const limit = 1 << 26
	b.slope = int32(min(max(int64(b.slope)+miss*x>>11, -limit), limit))
	b.offset = int32(min(max(int64(b.offset)+miss, -limit), limit))
	return bit
}

// missOf returns the outcome less its chance, in 65536ths.
func missOf(bit bool, p coder.Prob) int64 {
	if bit {
		return 1<<16 - int64(p)
	}
	return -int64(p)
}
