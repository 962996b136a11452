package comments

import (
	"math"
	"math/bits"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// width is the size of a net's hidden layer.
const width = 32

// A vector holds weights, with 16 fractional bits.
type vector [width]int32

// A packed is a vector with two weights in each word, so that one addition
// serves both.
type packed [width / 2]int64

func (v *vector) pack() (p packed) {
	for i := range p {
		p[i] = int64(v[2*i]) + int64(v[2*i+1])<<32
	}
	return p
}

func (p *packed) unpack() (v vector) {
	for i, pair := range p {
		v[2*i], v[2*i+1] = int32(pair), int32((pair+1<<31)>>32)
	}
	return v
}

// A net codes numbers with a small neural network. Each feature of the
// situation adds its row to the hidden layer, and each binary decision has a
// node whose weights turn that layer into a chance.
type net struct {
	rows     []packed
	nodes    []vector
	rowRate  int64 // of learning, in 65536ths; 0 leaves the weights unchanged
	nodeRate int64

	features features
	hidden   vector // 8 fractional bits
	blame    [width]int64
	examples *examples // when training

	// A cheap net has no weights. It leaves the work to plain counters.
	counters *mix.Coder
	context  uint64
}

// features lists the rows that describe a situation.
type features struct {
	rows [40]uint16
	n    int
	size int // of all features so far
}

// add appends a feature that ranges from 0 to size-1, and clamps value to that.
func (f *features) add(value, size int) {
	f.rows[f.n] = uint16(f.size + max(0, min(value, size-1)))
	f.n++
	f.size += size
}

// A family is a sort of number, which has nodes of its own: for each length in
// bits, one that stops there, and seven for the next three bits.
type family int

const (
	lengths     = 16 // longer numbers share the last one's nodes
	familyNodes = lengths * 8
	maxHidden   = 8<<8 - 1
)

// look works out the hidden layer from the features.
func (n *net) look() {
	rows := n.features.rows[:n.features.n]
	var sum packed
	for j := 0; j < len(sum); j += 8 {
		var a, b, c, d, e, f, g, h int64
		for _, row := range rows {
			w := n.rows[row][j : j+8]
			a, b, c, d, e, f, g, h = a+w[0], b+w[1], c+w[2], d+w[3], e+w[4], f+w[5], g+w[6], h+w[7]
		}
		*(*[8]int64)(sum[j:]) = [8]int64{a, b, c, d, e, f, g, h}
	}
	for j, v := range sum.unpack() {
		n.hidden[j] = max(0, min(v>>8, maxHidden))
	}
	n.hidden[0] = 1 << 8 // a bias
	if n.examples != nil {
		n.examples.begin(rows)
	}
}

// decide codes one decision, and learns from it.
func (n *net) decide(c *coder.Coder, node int, bit bool) bool {
	w := &n.nodes[node]
	dot := int64(0)
	for j, h := range &n.hidden {
		dot += int64(h) * int64(w[j])
	}
	p := coder.Squash(int(dot >> 16))
	bit = c.Bit(bit, p)
	if n.examples != nil {
		n.examples.add(node, bit)
	}
	miss := int64(btoi(bit))<<16 - int64(p)
	if n.rowRate == 0 || magnitude(miss) < 32 {
		return bit
	}
	step := miss * n.nodeRate
	for j, h := range &n.hidden {
		n.blame[j] += miss * int64(w[j])
		w[j] += int32((step*int64(h) + 1<<23) >> 24)
	}
	return bit
}

// learn passes the errors of the decisions since look back to the rows.
func (n *net) learn() {
	if n.rowRate == 0 {
		return
	}
	var step vector
	for j := 1; j < width; j++ {
		if h := n.hidden[j]; h > 0 && (h < maxHidden || n.blame[j] < 0) {
			step[j] = int32((n.blame[j]*n.rowRate + 1<<31) >> 32)
		}
	}
	n.blame = [width]int64{}
	steps := step.pack()
	for j := 0; j < len(steps); j += 8 {
		s := steps[j : j+8]
		a, b, c, d, e, f, g, h := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
		for _, row := range n.features.rows[:n.features.n] {
			w := n.rows[row][j : j+8]
			w[0], w[1], w[2], w[3] = w[0]+a, w[1]+b, w[2]+c, w[3]+d
			w[4], w[5], w[6], w[7] = w[4]+e, w[5]+f, w[6]+g, w[7]+h
		}
	}
}

// flag codes one of a family's seven flags. They use the nodes that the
// number zero, having no further bits, leaves free.
func (n *net) flag(c *coder.Coder, f family, which int, v bool) bool {
	if n.counters != nil {
		return n.counters.Flag(c, kindNetFlag, v, n.context<<8|uint64(f)<<3|uint64(which))
	}
	return n.decide(c, int(f)*familyNodes+1+which, v)
}

// number codes a number that is not negative.
func (n *net) number(c *coder.Coder, f family, v int64) int64 {
	if n.counters != nil {
		return int64(n.counters.Uint(c, kindNetNumber, uint64(v), n.context<<8|uint64(f)) & math.MaxInt64)
	}
	first, length := int(f)*familyNodes, 0
	for length < 63 && !n.decide(c, first+8*min(length, lengths-1), bits.Len64(uint64(v)) == length) {
		length++
	}
	if length == 0 {
		return 0
	}
	got, rest := int64(1), length-1
	for ; rest > 0 && got < 8; rest-- {
		got = got<<1 | int64(btoi(n.decide(c, first+8*min(length, lengths-1)+int(got), v>>(rest-1)&1 != 0)))
	}
	for rest > 0 {
		size := min(rest, 16)
		rest -= size
		got = got<<size | int64(c.Uniform(uint32(v>>rest)&(1<<size-1), 1<<size))
	}
	return got
}

// smallNumber is number for values that are mostly below 4. Counters are then
// quicker to ask for each in turn.
func (n *net) smallNumber(c *coder.Coder, f family, v int64) int64 {
	const few = 4
	if n.counters == nil {
		return n.number(c, f, v)
	}
	if small := n.counters.Choice(c, kindNetSmall, int(min(v, few)), few+1, n.context<<8|uint64(f)); small < few {
		return int64(small)
	}
	return few + n.number(c, f, v-few)
}

// signed codes any number, with families f and f+1.
func (n *net) signed(c *coder.Coder, f family, v int64) int64 {
	if n.flag(c, f+1, 0, v < 0) {
		return ^n.number(c, f+1, ^v)
	}
	return n.number(c, f, v)
}
