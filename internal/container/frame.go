package container

import (
	"encoding/binary"
	"strings"
)

// A link ties a block to those before it in its member. The first block's is
// zero, and is not written.
type link struct {
	blocks   int64
	games    int64
	checksum uint32 // of the previous block's frame
}

// next returns the link behind a block that has l, so many games and a checksum.
func (l link) next(games int, checksum uint32) link {
	return link{l.blocks + 1, l.games + int64(games), checksum}
}

// A frame is a block as it lies in an archive: a head, which is the fields before
// the payload, then the payload, any extension and a checksum.
type frame struct {
	Block
	link     link
	sole     bool // the member's only block, with no index after it
	length   int64
	extended int // bytes of the Extension, as the head gives them
	checksum uint32
}

// next returns the link of the block that follows.
func (fr *frame) next() link { return fr.link.next(fr.Games, fr.checksum) }

// The bits of a block's flags.
const (
	codecBits    = 0x0f
	openLineFlag = 0x10
	extendedFlag = 0x20
	leadingFlag  = 0x40
	soleFlag     = 0x80
)

// maxSoleSize bounds the text of a member without an index, since listing
// such a member means reading all of it.
const maxSoleSize = 256 << 10

// appendTo appends the frame's bytes, and sets its length and checksum.
func (fr *frame) appendTo(b []byte) []byte {
	start := len(b)
	if fr.link.blocks > 0 {
		b = append(b, blockMark...)
		b = binary.AppendUvarint(b, uint64(fr.link.blocks))
		b = binary.AppendUvarint(b, uint64(fr.link.games))
		b = order.AppendUint32(b, fr.link.checksum)
	}
	flags := fr.number()
	if fr.OpenLine {
		flags |= openLineFlag
	}
	if fr.Leading {
		flags |= leadingFlag
	}
	if fr.sole {
		flags |= soleFlag
	}
	if len(fr.Extension) > 0 {
		flags |= extendedFlag
	}
	b = append(b, flags)
	b = binary.AppendUvarint(b, uint64(fr.Size))
	b = binary.AppendUvarint(b, uint64(fr.Games))
	b = binary.AppendUvarint(b, uint64(len(fr.Payload)))
	if len(fr.Extension) > 0 {
		b = binary.AppendUvarint(b, uint64(len(fr.Extension)))
	}
	for _, check := range fr.checks {
		b = order.AppendUint32(b, check)
	}
	b = appendChecksum(append(append(b, fr.Payload...), fr.Extension...), start)
	fr.length = int64(len(b) - start)
	fr.checksum = order.Uint32(b[len(b)-checksumSize:])
	return b
}

// frame reads a block and checks its checksum.
func (f *fields) frame(first bool) *frame {
	fr, payloadSize := f.frameHead(first)
	f.frameBody(fr, payloadSize)
	return fr
}

// maxHeadSize is more than a head can take.
const maxHeadSize = 40 + checksumSize*(MaxBlockSize/checkSpacing+1)

// frameHead reads a head, which begins with the mark unless it is the first.
func (f *fields) frameHead(first bool) (fr *frame, payloadSize int) {
	if !first && !strings.HasPrefix(blockMark, f.peek(markSize)) {
		f.fail(flaw("no block begins here"))
	}
	return f.frameHeadWithAnyMark(first)
}

func (f *fields) frameHeadWithAnyMark(first bool) (fr *frame, payloadSize int) {
	start := f.offset
	f.beginSum()
	fr = new(frame)
	if !first {
		f.bytes(markSize)
		fr.link.blocks = f.number("block number", maxBlocks-1)
		fr.link.games = f.number("game number", maxBlocks*MaxBlockGames)
		fr.link.checksum = f.uint32()
	}
	flags := f.uint8()
	fr.Coding, fr.Leading, fr.sole = codingOf(flags&codecBits), flags&leadingFlag != 0, flags&soleFlag != 0
	fr.OpenLine = flags&openLineFlag != 0
	fr.Size = int(f.number("size", MaxBlockSize))
	if fr.Codec == 0 || fr.OpenLine && fr.Version < OpenLineSince || fr.sole && (!first || fr.Size > maxSoleSize) {
		f.fail(flaw("impossible flags"))
	}
	fr.Games = int(f.number("number of games", int64(min(fr.Size, MaxBlockGames))))
	payloadSize = int(f.number("payload size", MaxPayload(fr.Size, fr.Games)))
	if flags&extendedFlag != 0 {
		if fr.extended = int(f.number("size of the extension", maxExtension)); fr.extended == 0 || fr.sole || fr.Version < extensionsSince {
			f.fail(flaw("impossible flags"))
		}
	}
	for range fr.checkCount() {
		fr.checks = append(fr.checks, f.uint32())
	}
	if f.err != nil {
		return fr, 0
	}
	fr.length = f.offset - start + int64(payloadSize+fr.extended) + checksumSize
	return fr, payloadSize
}

func (f *fields) frameBody(fr *frame, payloadSize int) {
	// A scan tries many false frames, which must not each cost what they claim.
	if f.file != nil && int64(payloadSize+fr.extended) > f.file.Size()-f.offset {
		f.fail(ErrTruncated)
		return
	}
	fr.Payload = newPayload(payloadSize)
	f.fill(fr.Payload)
	fr.Extension = f.bytes(fr.extended)
	fr.checksum = f.checksum()
}
