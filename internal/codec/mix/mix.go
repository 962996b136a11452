// Package mix codes flags, symbols and numbers by context mixing.
//
// The caller names the kind of value and gives a few contexts: hashes, or
// plain numbers, of whatever may predict it. Each context keeps an adaptive
// counter for each binary decision, and a mixer learns how far to trust each.
// Every method serves both directions: it takes the value, which a decoder
// ignores, and returns it.
//
// A Coder may start from priors made by a Trainer. They are read in place: a
// counter takes its first value from them and then follows the file.
package mix

import "github.com/ccompress/ccompress/coder"

// MaxContexts is the most contexts that one value can have.
const MaxContexts = 12

// A Kind numbers one sort of value, from 0. Kinds share no statistics. Code a
// kind with one method only, and give its contexts in the same order each time.
type Kind int

// Config is the shape of a Coder. Priors fit only the Config that made them,
// but TableBits may differ.
type Config struct {
	Kinds     int  // how many kinds there are
	Contexts  int  // the most contexts of any kind
	TableBits int  // log2 of the number of counters, of 4 bytes each; 8 to 24
	Cheap     bool // use the first context alone, with no mixer
}

// A Coder holds what has been learned in one block.
type Coder struct {
	config   Config
	counters []counter
	priors   string  // two bytes a slot; see prior
	mixers   []mixer // by kind and phase, made on first use
	trained  string  // the mixers' first weights

	// The contexts of the value being coded.
	hashes  [MaxContexts]uint64
	n       int
	fetched bool    // their lines are in the cache
	sink    counter // keeps fetch from being optimized away
}

// New returns a model that starts from priors: a Trainer's Snapshot, or ""
// for none. Embed them as a string, so that nothing is copied.
func New(config Config, priors string) *Coder {
	m := &Coder{config: config, counters: make([]counter, 1<<config.TableBits)}
	if !config.Cheap {
		m.mixers = make([]mixer, config.Kinds*phases)
	}
	if priors != "" {
		m.trained, m.priors = priors[:config.weightBytes()], priors[config.weightBytes():]
	}
	return m
}

// CheapPriors returns the part of priors made for c that serves a cheap Coder
// with the same kinds and first contexts.
func (c Config) CheapPriors(priors string) string { return priors[c.weightBytes():] }

const golden = 0x9e3779b97f4a7c15

// Hash combines values into one context.
func Hash(values ...uint64) uint64 {
	h := uint64(0)
	for _, v := range values {
		h = (h + v + 1) * golden
		h ^= h >> 29
	}
	return h
}

// HashText makes a context of text.
func HashText[T string | []byte](text T) uint64 {
	h := uint64(len(text))
	for ; len(text) >= 4; text = text[4:] {
		h = (h + (uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24)) * golden
		h ^= h >> 29
	}
	for i := range len(text) {
		h = (h + uint64(text[i])) * golden
		h ^= h >> 29
	}
	return h
}

// begin selects the contexts of the next value.
func (m *Coder) begin(kind Kind, contexts []uint64) {
	if m.config.Cheap {
		contexts = contexts[:1]
	}
	m.n, m.fetched = len(contexts), false
	salt := uint64(kind)*MaxContexts + 1
	for i, context := range contexts {
		h := (context ^ (salt+uint64(i))*0xd6e8feb86659fd93) * golden
		m.hashes[i] = (h ^ h>>32) * golden
	}
}

// descend moves each context to a fresh cache line of 16 counters, chosen by
// what has been coded of the value so far.
func (m *Coder) descend(path uint32) {
	m.fetched = false
	for i, h := range m.hashes[:m.n] {
		m.hashes[i] = (h ^ h>>32 + uint64(path) + 1) * golden
	}
}

// fetch reads the contexts' lines with no branch between them, so that the
// processor waits for them all at once.
func (m *Coder) fetch() {
	sum := counter(0)
	for _, h := range m.hashes[:m.n] {
		sum += m.counters[indexOf(h)&uint32(len(m.counters)-1)]
		if m.priors != "" {
			sum += counter(m.priors[2*indexOf(h)&uint32(len(m.priors)-1)])
		}
	}
	m.sink, m.fetched = sum, true
}

// decide codes one binary decision with the counters at node (0 to 15) of the
// current lines. hint is the caller's own estimate, as a logit. A settled first
// counter is used alone, as mixing would only cost time.
func (m *Coder) decide(c *coder.Coder, kind Kind, phase int, node uint32, hint int32, bit bool) bool {
	k := m.counter(m.hashes[0], node)
	if !m.config.Cheap && !k.settled() {
		return m.blend(c, m.mixer(kind, phase), node, hint, bit)
	}
	const floor = 8 // a surprise must not cost more than it would when mixed
	bit = c.Bit(bit, max(floor, min(1<<16-floor, k.prob())))
	k.update(bit)
	return bit
}

// blend is decide with all the contexts.
func (m *Coder) blend(c *coder.Coder, weights mixer, node uint32, hint int32, bit bool) bool {
	if !m.fetched {
		m.fetch()
	}
	var (
		counters [MaxContexts]*counter
		inputs   [MaxContexts]int32
		trust    [MaxContexts]uint8
	)
	n, known := m.n, 0
	for i, h := range m.hashes[:n] {
		k := m.counter(h, node)
		counters[i], trust[i] = k, k.confidence()
		if trust[i] == unseen {
			inputs[i] = biasInput
			continue
		}
		inputs[i] = int32(logits[k.prob()>>4])
		known++
	}

	dot := int64(hint) * int64(weights[0][known])
	for i := range n {
		w := &weights[i+1]
		dot += int64(inputs[i]) * int64(w[trust[i]]+w[confidences+known])
	}
	p := coder.Squash(int(dot >> weightShift))
	bit = c.Bit(bit, p)

	miss := -int32(p)
	if bit {
		miss += 1 << 16
	}
	if miss > negligible || miss < -negligible {
		nudge(&weights[0][known], hint, miss)
		for i := range n {
			w := &weights[i+1]
			nudge(&w[trust[i]], inputs[i], miss)
			nudge(&w[confidences+known], inputs[i], miss)
		}
	}
	for _, k := range counters[:n] {
		k.update(bit)
	}
	return bit
}
