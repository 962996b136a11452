package block

import (
	"strings"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// Moves that cannot be played, such as those of Crazyhouse, are coded letter by
// letter. These letters, and the end of the word, take five decisions each.
const (
	moveLetters = "abcdefgh12345678NBRQKPx@+#=O-0"
	endOfWord   = uint32(len(moveLetters))
	otherLetter = endOfWord + 1
	maxWord     = 32
)

// mixForWords returns a model that is not cheap. These moves are most of their
// games, and one context would cost a third more.
func (m *textModel) mixForWords() *mix.Coder {
	if !m.cheapLayout {
		return m.mix
	}
	if m.wordMix == nil {
		m.wordMix = mix.New(mixConfig, priors)
	}
	return m.wordMix
}

// codeWord codes a move that is not played, and returns it to a decoder.
func (m *textModel) codeWord(word []byte) []byte {
	model, turn := m.mixForWords(), uint64(m.line.ply&1)
	theirs, ours := m.lastWords[0], m.lastWords[1]
	m.scratch = m.scratch[:0]
	var prefix, target uint64
	for i := 0; i <= maxWord; i++ {
		symbol, letter := endOfWord, uint32(0)
		if i < len(word) {
			letter = uint32(word[i])
			symbol = min(uint32(strings.IndexByte(moveLetters, word[i])), otherLetter)
		}
		symbol = model.Symbol(m.c, wordKind, symbol, 5,
			prefix<<1|turn, target&0xff<<8|uint64(i), mix.Hash(prefix, theirs), mix.Hash(target&0xff, theirs, uint64(i)), mix.Hash(prefix, ours))
		switch symbol {
		case endOfWord:
			m.lastWords = [2]uint64{target & 0xffff, theirs}
			return m.scratch
		case otherLetter:
			letter = model.Symbol(m.c, otherLetterKind, letter, 8, prefix&0xff, prefix)
		default:
			letter = uint32(moveLetters[symbol])
		}
		m.scratch, prefix = append(m.scratch, byte(letter)), prefix<<8|uint64(letter)
		if isFile(byte(letter)) || isRank(byte(letter)) {
			target = target<<8 | uint64(letter)
		}
	}
	m.fail(errDamaged)
	return nil
}
