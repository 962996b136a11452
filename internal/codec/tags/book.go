package tags

import "sort"

// A book names openings by position, in several schemes: one for each tag and
// source of games. It is read in place.
type book struct {
	topics  string // for each scheme, 4 bytes of its topic's hash
	slots   string // a hash table of anchors, 5 bytes each: check (2), label (2), scheme and support
	offsets string // for each label and then the end, 4 bytes: where it starts in texts
	texts   string // sorted; the empty one stands for an absent tag
}

const (
	maxSchemes = 16
	slotBytes  = 5
)

// A label is the number of a text in the book.
type label uint16

// An anchor is a position from which on a name holds.
type anchor struct {
	ply     int
	scheme  int
	support uint64 // the bit length of how many games it rests on, from 1
	label   label
}

func uint16At(s string, i int) uint16 { return uint16(s[i]) | uint16(s[i+1])<<8 }
func uint32At(s string, i int) uint32 { return uint32(uint16At(s, i)) | uint32(uint16At(s, i+2))<<16 }

func (b *book) labels() int { return max(len(b.offsets)/4-1, 0) }

func (b *book) schemesOf(topic uint64) (schemes []int) {
	for scheme := range len(b.topics) / 4 {
		if uint32At(b.topics, 4*scheme) == uint32(topic) {
			schemes = append(schemes, scheme)
		}
	}
	return schemes
}

func (b *book) text(l label) string {
	return b.texts[uint32At(b.offsets, 4*int(l)):uint32At(b.offsets, 4*int(l)+4)]
}

// home returns where in a table of slots the search for a position starts.
func home(position uint64, size int) int {
	return int(position>>32*uint64(size/slotBytes)>>32) * slotBytes
}

func (b *book) appendAnchors(dst []anchor, position uint64, ply int) []anchor {
	if b.slots == "" {
		return dst
	}
	for i := home(position, len(b.slots)); b.slots[i+4] != 0; {
		if uint16At(b.slots, i) == uint16(position) {
			dst = append(dst, anchor{ply, int(b.slots[i+4] >> 4), uint64(b.slots[i+4] & 15), label(uint16At(b.slots, i+2))})
		}
		if i += slotBytes; i == len(b.slots) {
			i = 0
		}
	}
	return dst
}

// A shelf is the texts of a book that start alike.
type shelf struct {
	book       *book
	first, end int
	common     int // bytes
}

func (b *book) all() shelf { return shelf{book: b, end: b.labels()} }

// next returns the byte of text i after the common ones, plus one; or 0.
func (s *shelf) next(i int) int {
	if text := s.book.text(label(i)); s.common < len(text) {
		return int(text[s.common]) + 1
	}
	return 0
}

// narrow keeps the texts that go on with b.
func (s *shelf) narrow(b byte) {
	first, n := s.first, s.end-s.first
	s.first = first + sort.Search(n, func(i int) bool { return s.next(first+i) > int(b) })
	s.end = first + sort.Search(n, func(i int) bool { return s.next(first+i) > int(b)+1 })
	s.common++
}

// context returns how the first and the last text go on, or 0 if there are none.
func (s *shelf) context() uint64 {
	if s.first == s.end {
		return 0
	}
	return uint64(1<<18 | s.next(s.first)<<9 | s.next(s.end-1))
}
