package coder

// MaxLogit bounds what [Stretch] returns and [Squash] tells apart. A logit is
// the binary logarithm of the odds, in 256ths.
const MaxLogit = 16<<8 - 1

// The tables are made with integers alone, as floating point is not the same
// on every processor.
var (
	log2Fraction [1024]uint16 // 256 log2(1 + i/1024)
	exp2Fraction [256]uint32  // 2^(30 - i/256)
	squashed     [MaxLogit + 1]Prob
)

func init() {
	const one, step = 1 << 30, 1070838486 // step is 2^(30 - 1/256)
	x := uint64(one)
	for i := range exp2Fraction {
		exp2Fraction[i] = uint32(x)
		x = (x*step + one/2) >> 30
	}
	for i := range log2Fraction {
		// Squaring doubles a logarithm, and so brings out its next bit.
		x, log := uint64(1024+i)<<20, uint16(0)
		for range 9 {
			x, log = x*x>>30, log<<1
			if x >= 2*one {
				x, log = x>>1, log|1
			}
		}
		log2Fraction[i] = (log + 1) / 2
	}
	for i := range squashed {
		sum := one + uint64(Decay(i))
		squashed[i] = Prob(min((one<<16+sum/2)/sum, 1<<16-1))
	}
}

// Decay returns 2^30 halved x/256 times, for an x that is not negative.
func Decay(x int) uint32 { return exp2Fraction[x&255] >> uint(x>>8) }

// Stretch returns the logit of p. The name, like that of Squash, is from PAQ.
func Stretch(p Prob) int {
	return min(max(Log2(uint64(p))-Log2(1<<16-uint64(p)), -MaxLogit), MaxLogit)
}

// Squash is the logistic function, the inverse of Stretch. It takes any logit,
// and never returns zero.
func Squash(logit int) Prob {
	if logit < 0 {
		return -squashed[min(-logit, MaxLogit)]
	}
	return squashed[min(logit, MaxLogit)]
}
