package prose

// How many contexts predict a symbol. The prior knows all but the first, which
// depends on the text so far; long texts and cheap models use the first few.
const (
	allContexts   = 12
	bulkContexts  = 6
	cheapContexts = 3
)

// contexts holds a hash for each context. It chooses a cache line of sixteen
// slots, which serves four decisions.
type contexts [allContexts]uint64

// A recent is what contexts are made from: the last bytes and words.
type recent struct {
	bytes   uint64
	classes uint64    // of the last bytes, with runs of letters as one
	words   [3]uint64 // the word in progress, and the two before it
}

const golden = 0x9e3779b97f4a7c15

func scramble(x uint64) uint64 {
	x *= golden
	return (x ^ x>>32) * golden
}

func (r *recent) push(s symbol) {
	if s == endOfText {
		*r = recent{}
		return
	}
	b := byte(s)
	r.bytes = r.bytes<<8 | uint64(b)
	class := classOf(b)
	if class != 'a' || byte(r.classes) != 'a' {
		r.classes = r.classes<<8 | uint64(class)
	}
	switch {
	case class == 'a' || class == 'A' || class == '1' || b == '\'':
		r.words[0] = (r.words[0] + uint64(b|0x20)) * golden
	case r.words[0] != 0:
		r.words = [3]uint64{0, r.words[0], r.words[1]}
	}
}

func classOf(b byte) byte {
	switch {
	case 'a' <= b && b <= 'z' || b >= 0x80:
		return 'a'
	case 'A' <= b && b <= 'Z':
		return 'A'
	case '0' <= b && b <= '9':
		return '1'
	}
	return b
}

// hash fills the first n contexts. guess is what the match model expects.
func (r *recent) hash(h *contexts, n int, guess uint64) {
	last := func(n int) uint64 { return r.bytes & (1<<(8*n) - 1) }
	h[0] = guess<<8 | last(1)
	h[1] = last(2)
	h[2] = last(4)
	if n > cheapContexts {
		word := r.words[0]
		if word == 0 {
			word = last(2)
		}
		h[3] = last(1)
		h[4] = last(3)
		h[5] = word
		h[6] = last(6)
		h[7] = word + r.words[1]*3
		h[8] = word + r.words[1]*3 + r.words[2]*5
		h[9] = word + r.words[2]*5
		h[10] = r.classes<<24 | last(1)
		h[11] = last(5)
	}
	for i := range h[:n] {
		h[i] = scramble(h[i]*allContexts + uint64(i) + 1)
	}
}

// descend moves the first n contexts to the lines for the subtree at node.
func (h *contexts) descend(n int, node int16) {
	for i := range h[:n] {
		h[i] = (h[i] ^ h[i]>>32 + uint64(node)) * golden
	}
}
