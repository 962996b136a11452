package block

import (
	"slices"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A lexicon numbers the short strings that recur in a block. Its first entries
// are part of the format.
type lexicon struct {
	entries []string
	ids     map[string]int // made on first use, by an encoder
	kind    mix.Kind       // codes a repeat; the next kind codes the number
}

const (
	maxEntries   = 255
	maxEntrySize = 32
	unlisted     = -1
)

var (
	commonGaps = []string{
		" ", "", "\n", "\n\n", "\n\n\n", "\r\n", "\r\n\r\n", "\r\n\r\n\r\n", "  ", " \n", " \r\n",
		"\r", "\r\r", "\n\n ", "\t", " \n\n", " \n \n", "\u00a0", "\ufeff",
	}
	commonWords = []string{
		"", ".", "...", standardTag, "1-0", "0-1", "1/2-1/2", "*",
		"!", "?", "!!", "??", "!?", "?!", "$1", "$2", "$3", "$4", "$5", "$6",
		"$10", "$11", "$13", "$14", "$15", "$16", "$17", "$18", "$19", "$146", "$142",
		"+", "#", "++", "..", "=", "+-", "-+", "+=", "=+", "+/-", "-/+", "±", "∞", "e.p.", "½-½",
	}
)

// firstMark is the number of "!" among the words. The other five suffixes
// follow it, and then their six NAGs.
const firstMark = 8

func newLexicon(common []string, kind mix.Kind) lexicon {
	return lexicon{entries: slices.Clip(common), kind: kind}
}

func (l *lexicon) find(text []byte) int {
	if l.ids == nil {
		l.ids = make(map[string]int, len(l.entries))
		for id, entry := range l.entries {
			l.ids[entry] = id
		}
	}
	if id, ok := l.ids[string(text)]; ok {
		return id
	}
	return unlisted
}

// add returns the number of a new entry, or 0 if there is no room for it.
func (l *lexicon) add(text string) int {
	if len(l.entries) == maxEntries || len(text) > maxEntrySize {
		return 0
	}
	if l.ids != nil {
		l.ids[text] = len(l.entries)
	}
	l.entries = append(l.entries, text)
	return len(l.entries) - 1
}

// codeEntry codes any text, by its number if the lexicon has it.
func (m *textModel) codeEntry(l *lexicon, text []byte, s situation) string {
	id := int(s.memory.last)
	if !m.decoding && l.entries[id] != string(text) {
		id = l.find(text)
	}
	var entry string
	switch id = m.codeRecurring(l.kind, id, s); {
	case id == unlisted:
		entry = string(m.codeLetters(text, uint64(l.kind)))
		id = l.add(entry)
	case id < len(l.entries):
		entry = l.entries[id]
	default:
		m.fail(errDamaged)
		id = 0
	}
	s.memory.note(id)
	return entry
}

// codeLetters codes a text that is not in a lexicon.
func (m *textModel) codeLetters(text []byte, clue uint64) []byte {
	size := int(min(m.mix.Uint(m.c, sizeKind, uint64(min(len(text), maxEntrySize+1)), clue), maxEntrySize+1))
	if size > maxEntrySize {
		return m.codeProse(text)
	}
	m.scratch = m.scratch[:0]
	var recent uint64
	for i := range size {
		var letter uint32
		if !m.decoding {
			letter = uint32(text[i])
		}
		letter = m.mix.Symbol(m.c, letterKind, letter, 8, clue, clue<<8|recent&0xff, clue<<16|recent&0xffff)
		m.scratch, recent = append(m.scratch, byte(letter)), recent<<8|uint64(letter)
	}
	return m.scratch
}
