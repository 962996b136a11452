package tags

import (
	"sort"
	"strings"
)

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
	support uint64 // 1 to 15: how many games it rests on, roughly logarithmic
	label   label
}

func uint16At(s string, i int) uint16 { return uint16(s[i]) | uint16(s[i+1])<<8 }
func uint32At(s string, i int) uint32 { return uint32(uint16At(s, i)) | uint32(uint16At(s, i+2))<<16 }

func (b *book) schemes() int            { return len(b.topics) / 4 }
func (b *book) topic(scheme int) uint32 { return uint32At(b.topics, 4*scheme) }
func (b *book) labels() int             { return max(len(b.offsets)/4-1, 0) }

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

// complete returns a context for the byte after prefix: 0 if no text goes on
// from it, else the next bytes of the first and the last that do.
func (b *book) complete(prefix []byte) uint64 {
	p := string(prefix)
	first := sort.Search(b.labels(), func(i int) bool { return b.text(label(i)) >= p })
	n := sort.Search(b.labels()-first, func(i int) bool { return !strings.HasPrefix(b.text(label(first+i)), p) })
	if n == 0 {
		return 0
	}
	context := uint64(1)
	for _, i := range [2]int{first, first + n - 1} {
		if context <<= 8; len(b.text(label(i))) > len(p) {
			context |= uint64(b.text(label(i))[len(p)])
		}
	}
	return context
}
