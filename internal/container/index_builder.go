package container

import (
	"encoding/binary"
	"slices"
)

// An indexBuilder follows a member block by block. It knows the link of the
// next block and the bytes that end the member, which a Writer writes and a
// Reader compares.
type indexBuilder struct {
	header   Header
	link     link
	length   int64 // of the member so far
	payloads int64 // the part of that which is payload
	sole     bool
	entries  []byte // as in the index
}

func newIndexBuilder(h Header) *indexBuilder { return &indexBuilder{header: h, length: h.size()} }

func (x *indexBuilder) add(fr *frame) {
	x.link = fr.next()
	x.length += fr.length
	x.payloads += int64(len(fr.Payload))
	x.sole = fr.sole
	x.entries = binary.AppendUvarint(x.entries, uint64(fr.length))
	x.entries = binary.AppendUvarint(x.entries, uint64(fr.Size))
	games := uint64(fr.Games) << 1
	if fr.Leading {
		games |= 1
	}
	x.entries = binary.AppendUvarint(x.entries, games)
	x.entries = order.AppendUint32(x.entries, fr.checksum)
}

// ending returns the index, if the member has one, and the footer.
func (x *indexBuilder) ending() []byte {
	if x.sole {
		return footer(x.length)
	}
	b := append([]byte(indexMark), x.header.settings()...)
	start := len(b)
	b = binary.AppendUvarint(b, uint64(x.link.blocks))
	b = appendChecksum(append(b, x.entries...), start)
	return append(b, footer(int64(len(b)))...)
}

// footer returns a varint that is read from the end: the distance back to the
// index, or to the header if there is no index.
func footer(distance int64) []byte {
	b := binary.AppendUvarint(nil, uint64(distance))
	slices.Reverse(b)
	return b
}
