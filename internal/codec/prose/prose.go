// Package prose codes any bytes by context mixing. It is primed for chess
// annotation, and also takes whatever in a file is not chess.
//
// A symbol is a path through a fixed tree. Each decision on the path is
// predicted from the last bytes and words, by adaptive slots and by an embedded
// prior, and from the longest earlier match.
package prose

import (
	"errors"

	"github.com/ccompress/ccompress/coder"
)

var (
	errDamaged = errors.New("damaged text")
	errTooLong = errors.New("a text is longer than a decoder would accept")
)

// A Coder holds what has been learned from the texts of one block.
type Coder struct {
	settings
	stored string // the first weights of the mixer for short texts

	// These are made for the first text, and grow with the texts.
	tree        *tree
	tables      *tables
	brief, bulk effort
	effort
	slots []slot
	matcher

	recent      recent
	hashes      contexts
	lengthClass int
	mixed       int // symbols that went through the mixer
	text        []byte
}

// An effort is a choice of inputs, with the mixer that has learned to weigh them.
type effort struct {
	contexts int
	prior    prior
	mixer    *mixer
}

// bulkLength is where a text stops being taken for annotation. The rest of it
// goes without the prior and the costlier contexts, at twice the speed.
const bulkLength = 8 * noiseSpan

// settings trade size for speed.
type settings struct {
	maxSlots  int
	sureMatch uint32 // from this length, a match is confirmed by one decision
	rate      int32  // of the mixer's learning
}

var (
	fullSettings  = settings{1 << 22, 64, 48}
	cheapSettings = settings{1 << 19, 20, 128}
)

// NewCoder returns a coder, which costs nothing until it is used. A cheap one
// is several times faster, and takes only its mixer's weights from p.
func NewCoder(p *Priors, cheap bool) *Coder {
	if cheap {
		return &Coder{settings: cheapSettings, stored: p.cheap, brief: effort{contexts: cheapContexts}}
	}
	return &Coder{settings: fullSettings, stored: p.full, brief: effort{contexts: allContexts, prior: p.static}}
}

func (m *Coder) start() {
	m.tree, m.tables = alphabet(), sharedTables()
	m.brief.mixer = newMixer(m.brief.contexts, m.stored)
	if m.bulk = m.brief; m.brief.contexts > bulkContexts {
		m.bulk = effort{contexts: bulkContexts, mixer: newMixer(bulkContexts, "")}
	}
	m.slots = make([]slot, 1<<12)
	m.short, m.long = make([]uint32, 1<<8), make([]uint32, 1<<8)
}

// Code codes a text of at most limit bytes, and its end. A decoder ignores
// text, and returns one that is valid until the next call.
func (m *Coder) Code(c *coder.Coder, text []byte, limit int) ([]byte, error) {
	if !c.Decoding() && len(text) > limit {
		return nil, errTooLong
	}
	if m.slots == nil {
		m.start()
	}
	m.text, m.effort = m.text[:0], m.brief
	noise := false
	for i := 0; ; i++ {
		s := endOfText
		if i < len(text) {
			s = symbol(text[i])
		}
		if i%noiseSpan == 0 && i > 0 {
			noise = c.Bit(isNoise(text[min(i, len(text)):]), noiseChance)
			if i == bulkLength {
				m.effort = m.bulk
			}
		}
		s = m.codeSymbol(c, s, noise)
		m.push(s)
		switch {
		case !c.Decoding():
			if s == endOfText {
				return text, nil
			}
		case c.Overrun():
			return nil, errDamaged
		case s == endOfText:
			return m.text, nil
		case i >= limit:
			return nil, errDamaged
		default:
			m.text = append(m.text, byte(s))
		}
	}
}

// Random or compressed data is not worth the time of modelling. Long texts say
// of each span whether it is such noise.
const (
	noiseSpan   = 2048
	noiseChance = 1 << 9
)

// isNoise reports whether text starts with a span in which all bytes are about
// equally common, and so are their differences.
func isNoise(text []byte) bool {
	if len(text) <= noiseSpan {
		return false
	}
	var values, steps [256]int
	pairs := 0
	for i, b := range text[:noiseSpan] {
		step := text[i+1] - b
		pairs += values[b] + steps[step]
		values[b]++
		steps[step]++
	}
	return pairs < noiseSpan*noiseSpan/256*17/16
}

func (m *Coder) codeSymbol(c *coder.Coder, s symbol, noise bool) symbol {
	if m.length >= m.sureMatch || noise && m.length >= longMatch {
		if m.confirm(c, s == m.expected()) {
			return m.expected()
		}
		m.length = 0
	}
	if noise {
		return symbol(c.Uniform(uint32(s), 256))
	}
	return m.walk(c, s)
}

// confirm codes whether a long match goes on.
func (m *Coder) confirm(c *coder.Coder, hit bool) bool {
	context := uint64(m.expected())<<16 | m.recent.bytes&0xffff
	if m.length >= 8*m.sureMatch {
		context = 1 << 32
	}
	index, check := place(scramble(^context), 0)
	s := &m.slots[index&uint32(len(m.slots)-1)]
	if s.check() != check || s.state() == 0 {
		*s = newSlot(63<<10, check) | 4<<3
	}
	bit := uint32(0)
	if c.Bit(hit, s.prob()) {
		bit = 1
	}
	*s = s.updated(m.tables, bit)
	return bit == 1
}

// walk codes the decisions that lead to s.
func (m *Coder) walk(c *coder.Coder, s symbol) symbol {
	m.mixed++
	m.lengthClass = m.matcher.lengthClass()
	guess, guessPath, onGuess := uint64(0), uint32(0), m.length > 0
	if onGuess {
		guess, guessPath = uint64(m.expected())+1, m.tree.paths[m.expected()]
	}
	m.recent.hash(&m.hashes, m.contexts, guess)

	node, local := int16(0), uint32(1)
	for path := m.tree.paths[s]; node >= 0; path, guessPath = path>>1, guessPath>>1 {
		if local >= 16 {
			m.hashes.descend(m.contexts, node)
			local = 1
		}
		expected := uint32(2)
		if onGuess {
			expected = guessPath & 1
		}
		bit := m.decide(c, node, local, expected, path&1)
		onGuess = bit == expected
		node, local = m.tree.children[node][bit], local<<1|bit
	}
	return symbol(^node)
}

func (m *Coder) push(s symbol) {
	m.recent.push(s)
	m.matcher.push(s, m.recent.bytes)
	if len(m.slots) < m.maxSlots && len(m.slots) < 8*m.contexts*m.mixed {
		m.slots = doubled(m.slots)
	}
	if len(m.short) < min(m.maxSlots, 1<<20) && len(m.short) < 2*len(m.history) {
		m.short, m.long = doubled(m.short), doubled(m.long)
	}
}
