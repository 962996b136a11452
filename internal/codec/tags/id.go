package tags

import (
	"bytes"
	"strings"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// The alphabets of ids. Each id takes the first that holds it.
var alphabets = [...]string{
	"0123456789",
	"0123456789abcdef",
	"0123456789ABCDEF",
	"0123456789abcdefghijklmnopqrstuvwxyz",
	"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
}

func inAlphabet(id []byte, alphabet string) bool {
	return span(id, func(b byte) bool { return strings.IndexByte(alphabet, b) >= 0 }) == len(id)
}

// codeID codes the field's last id again, or an alphabet and then uniform
// characters of it.
func (p *pass) codeID(h *fieldStats, id []byte, size int) []byte {
	const again = len(alphabets)
	which := again
	if !bytes.Equal(id, h.lastID) {
		which = 0
		for !inAlphabet(id, alphabets[which]) {
			which++
		}
	}
	which = int(p.mix.Symbol(p.c, kindID, uint32(which), 3, mix.Hash(h.hash, h.history&7), h.hash, mix.Hash(h.hash, uint64(p.boundary))))
	if h.history = uint64(which); which >= again {
		return h.lastID
	}
	alphabet := alphabets[which]
	h.lastID = h.lastID[:0]
	for i := range size {
		digit := 0
		if !p.c.Decoding() {
			digit = strings.IndexByte(alphabet, id[i])
		}
		h.lastID = append(h.lastID, alphabet[p.c.Uniform(uint32(digit), uint32(len(alphabet)))])
	}
	return h.lastID
}
