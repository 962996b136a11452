package container

import (
	"encoding/binary"
	"hash/crc32"
	"strings"
)

// A Block is a piece of text that decodes without the others.
type Block struct {
	Coding       // repeats the header's, in case that is lost
	Size    int  // bytes of text
	Games   int  // games that start in it
	Leading bool // text comes before the first of them, or there are none
	Payload []byte

	// checks are the checksums of ever longer prefixes of the text, each
	// ending before a game. The last covers all of it.
	checks []uint32
}

// checkSpacing is the mean bytes of text between checks: what a reader
// decodes past the game it wants, against four bytes of archive.
const checkSpacing = 128 << 10

// NewBlock describes text, whose games begin at starts, as coded in payload.
func NewBlock(text []byte, starts []int, coding Coding, payload []byte) *Block {
	b := &Block{Coding: coding, Size: len(text), Games: len(starts), Leading: isLeading(text, starts), Payload: payload}
	var sum uint32
	from := 0
	for check := range b.checkCount() {
		to := len(text)
		if next := (check + 1) * b.stride(); next < len(starts) {
			to = starts[next]
		}
		sum = crc32.Update(sum, crc32.IEEETable, text[from:to])
		b.checks = append(b.checks, sum)
		from = to
	}
	return b
}

// MaxPayload is the limit on a payload. It leaves room for text that is stored
// with the offsets of its games.
func MaxPayload(size, games int) int64 { return int64(size + 1 + 4*games) }

func (b *Block) withinLimits() bool {
	return b.Size <= MaxBlockSize && b.Games <= min(b.Size, MaxBlockGames) && int64(len(b.Payload)) <= MaxPayload(b.Size, b.Games)
}

// isStored reports whether a payload of a given length, which begins with
// start, holds the block's text as it is. Only such a payload can contain the
// frames of another archive.
func (b *Block) isStored(length int, start string) bool {
	return length > b.Size && strings.HasPrefix(start, "\x00")
}

func isLeading(text []byte, starts []int) bool {
	return len(text) > 0 && (len(starts) == 0 || starts[0] > 0)
}

// stride is the number of games from one check to the next.
func (b *Block) stride() int {
	return max(ceilDiv(b.Games, b.Size/checkSpacing+1), 1)
}

func (b *Block) checkCount() int { return max(ceilDiv(b.Games, b.stride()), 1) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Checkable returns how many games a reader must decode to check the first n.
func (b *Block) Checkable(n int) int {
	return min(ceilDiv(max(n, 1), b.stride())*b.stride(), b.Games)
}

// Checks returns every result of Checkable, in rising order.
func (b *Block) Checks() []int {
	games := make([]int, b.checkCount())
	for i := range games {
		games[i] = min((i+1)*b.stride(), b.Games)
	}
	return games
}

// Holds reports whether text is the block's whole text.
func (b *Block) Holds(text []byte) bool {
	return len(text) == b.Size && crc32.ChecksumIEEE(text) == b.checks[len(b.checks)-1]
}

// Verify reports whether text, with games that begin at starts, is the
// block's text up to the end of game n, a result of Checkable.
func (b *Block) Verify(text []byte, starts []int, n int) bool {
	if len(starts) != n || isLeading(text, starts) != b.Leading {
		return false
	}
	if n == b.Games {
		return b.Holds(text)
	}
	return crc32.ChecksumIEEE(text) == b.checks[n/b.stride()-1]
}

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

// A frame is a block as it lies in an archive.
type frame struct {
	Block
	link     link
	sole     bool // the member's only block, with no index after it
	length   int64
	checksum uint32
}

// next returns the link of the block that follows.
func (fr *frame) next() link { return fr.link.next(fr.Games, fr.checksum) }

// The bits of a block's flags.
const (
	codecBits   = 0x3f
	leadingFlag = 0x40
	soleFlag    = 0x80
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
	if fr.Leading {
		flags |= leadingFlag
	}
	if fr.sole {
		flags |= soleFlag
	}
	b = append(b, flags)
	b = binary.AppendUvarint(b, uint64(fr.Size))
	b = binary.AppendUvarint(b, uint64(fr.Games))
	b = binary.AppendUvarint(b, uint64(len(fr.Payload)))
	for _, check := range fr.checks {
		b = order.AppendUint32(b, check)
	}
	b = appendChecksum(append(b, fr.Payload...), start)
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

// maxHeadSize is more than the fields before a payload can take.
const maxHeadSize = 32 + checksumSize*(MaxBlockSize/checkSpacing+1)

// frameHead reads the fields before the payload.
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
	fr.Size = int(f.number("size", MaxBlockSize))
	if fr.Codec == 0 || fr.sole && (!first || fr.Size > maxSoleSize) {
		f.fail(flaw("impossible flags"))
	}
	fr.Games = int(f.number("number of games", int64(min(fr.Size, MaxBlockGames))))
	payloadSize = int(f.number("payload size", MaxPayload(fr.Size, fr.Games)))
	for range fr.checkCount() {
		fr.checks = append(fr.checks, f.uint32())
	}
	if f.err != nil {
		return fr, 0
	}
	fr.length = f.offset - start + int64(payloadSize) + checksumSize
	return fr, payloadSize
}

func (f *fields) frameBody(fr *frame, payloadSize int) {
	// A scan tries many false frames, which must not each cost what they claim.
	if f.file != nil && int64(payloadSize) > f.file.Size()-f.offset {
		f.fail(ErrTruncated)
		return
	}
	fr.Payload = f.bytes(payloadSize)
	fr.checksum = f.checksum()
}
