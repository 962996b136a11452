package prose

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ccompress/ccompress/coder"
)

const (
	priorLines = 24_500 // of 32 bytes
	spareLines = 64     // candidates for each, which is room for nearly all contexts
	runLength  = 300    // texts that are kept together, as one block's might be
)

// Train returns the contents of prior.bin, given comments in the order of
// their files.
func Train(texts [][]byte) []byte { return train(texts, priorLines) }

func train(texts [][]byte, lines int) []byte {
	texts = distinct(texts)

	// The mixers must learn how far the prior holds on texts it has not seen.
	var seen [][]byte
	var unseen [][][]byte
	for i, run := range slices.Collect(slices.Chunk(texts, runLength)) {
		if i%8 >= 6 {
			unseen = append(unseen, run)
		} else {
			seen = append(seen, run...)
		}
	}
	data := trainMixer(NewCoder(&Priors{}, true), unseen)
	full := NewCoder(&Priors{static: prior(trainPrior(seen, lines))}, false)
	data = append(data, trainMixer(full, unseen)...)
	return append(data, trainPrior(texts, lines)...)
}

func distinct(texts [][]byte) [][]byte {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(texts), func(text []byte) bool {
		key := string(bytes.TrimSpace(text))
		again := seen[key]
		seen[key] = true
		return again
	})
}

// trainMixer codes each run with a model like blank, handing the weights on.
func trainMixer(blank *Coder, runs [][][]byte) []byte {
	n := blank.brief.contexts
	stored := newMixer(n, "").appendTo(nil, n)
	for _, speed := range []int32{8, 4, 1} {
		for pair := range slices.Chunk(runs, 2) {
			m := *blank
			m.stored, m.rate = string(stored), m.rate*speed
			m.start()
			c := coder.NewEncoder()
			for _, text := range slices.Concat(pair...) {
				m.Code(c, text, len(text)) // encoding cannot fail
			}
			stored = m.brief.mixer.appendTo(nil, n)
		}
	}
	return stored
}

// A feature is an entry of the prior while it is learned.
type feature struct {
	hash    uint64 // of its context
	node    uint8
	count   uint16
	weight  float32 // in bits
	squares float32 // of its gradients
}

// worth estimates what a feature saves on other texts.
func (f *feature) worth() float32 {
	return f.weight * f.weight * f.squares * float32(f.count-1) / float32(f.count)
}

// trainPrior fits a model with room for every context, keeps the best feature
// for each entry of the prior, and fits those again.
func trainPrior(texts [][]byte, lines int) []byte {
	texts = slices.Clone(texts)
	random := rand.New(rand.NewPCG(1, 1))
	shuffle := func() [][]byte {
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		return texts
	}
	room := 1 // in lines
	for _, text := range texts {
		room += 2 * allContexts * (len(text) + 1)
	}
	candidates := make([]feature, 16*min(room, spareLines*lines))
	fit(candidates, shuffle(), true)

	kept := make([]feature, 16*lines)
	for _, f := range candidates {
		i, _ := entry(f.hash, uint32(f.node), lines)
		if f.count > 1 && (kept[i].count == 0 || f.worth() > kept[i].worth()) {
			kept[i] = f
		}
	}
	for i := range kept {
		kept[i].weight, kept[i].squares = 0, 0
	}
	for range epochs {
		fit(kept, shuffle(), false)
	}

	var out []byte
	for _, f := range kept {
		_, check := entry(f.hash, uint32(f.node), lines)
		steps := max(-63, min(63, math.Round(float64(f.weight)*256/weightStep)))
		out = binary.LittleEndian.AppendUint16(out, uint16(int16(steps))<<9|check)
	}
	return out
}

// The settings of Adagrad.
const (
	epochs  = 2
	rate    = 0.45
	damping = 0.5
	decay   = 0.3
)

// fit makes one pass of Adagrad. If admit is set, new contexts take the
// entries that are free or were used only once.
func fit(table []feature, texts [][]byte, admit bool) {
	var active []*feature
	decisions(texts, func(h *contexts, node, bit uint32) {
		active = active[:0]
		logit := float32(0)
		for _, hash := range h[1:] {
			i, _ := entry(hash, node, len(table)/16)
			f := &table[i]
			if f.hash != hash {
				if !admit || f.count > 1 {
					continue
				}
				*f = feature{hash: hash, node: uint8(node)}
			}
			active, logit = append(active, f), logit+f.weight
		}
		miss := float32(bit) - float32(coder.Squash(int(logit*256)))/65536
		for _, f := range active {
			f.count = min(f.count, math.MaxUint16-1) + 1
			f.squares += miss * miss
			f.weight += rate * (miss - decay*f.weight/float32(f.count)) / float32(math.Sqrt(float64(f.squares+damping)))
		}
	})
}

// decisions visits each decision that spells the texts, with its contexts.
func decisions(texts [][]byte, visit func(h *contexts, node, bit uint32)) {
	tree := alphabet()
	var (
		r recent
		h contexts
	)
	for _, text := range texts {
		for i := range len(text) + 1 {
			s := endOfText
			if i < len(text) {
				s = symbol(text[i])
			}
			r.hash(&h, allContexts, 0)
			node, local := int16(0), uint32(1)
			for path := tree.paths[s]; node >= 0; path >>= 1 {
				if local >= 16 {
					h.descend(allContexts, node)
					local = 1
				}
				visit(&h, local, path&1)
				node, local = tree.children[node][path&1], local<<1|path&1
			}
			r.push(s)
		}
	}
}
