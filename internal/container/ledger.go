package container

import (
	"encoding/binary"
	"slices"
)

// A ledger follows a member block by block. It knows the link of the next
// block and the bytes that end the member, which a Writer writes and a Reader
// compares.
type ledger struct {
	header   Header
	link     link
	length   int64 // of the member so far
	payloads int64 // the part of that which is payload
	sole     bool
	entries  []byte // as in the index
}

func newLedger(h Header) *ledger { return &ledger{header: h, length: h.size()} }

func (l *ledger) add(fr *frame) {
	l.link = fr.next()
	l.length += fr.length
	l.payloads += int64(len(fr.Payload))
	l.sole = fr.sole
	l.entries = binary.AppendUvarint(l.entries, uint64(fr.length))
	l.entries = binary.AppendUvarint(l.entries, uint64(fr.Size))
	games := uint64(fr.Games) << 1
	if fr.Leading {
		games |= 1
	}
	l.entries = binary.AppendUvarint(l.entries, games)
	l.entries = order.AppendUint32(l.entries, fr.checksum)
}

// ending returns the index, if the member has one, and the footer.
func (l *ledger) ending() []byte {
	if l.sole {
		return footer(l.length)
	}
	b := append([]byte(indexMark), l.header.settings()...)
	start := len(b)
	b = binary.AppendUvarint(b, uint64(l.link.blocks))
	b = appendChecksum(append(b, l.entries...), start)
	return append(b, footer(int64(len(b)))...)
}

// footer returns a varint that is read from the end: the distance back to the
// index, or to the header if there is no index.
func footer(distance int64) []byte {
	b := binary.AppendUvarint(nil, uint64(distance))
	slices.Reverse(b)
	return b
}
