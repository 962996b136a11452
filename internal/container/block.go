package container

import (
	"bytes"
	"hash/crc32"
	"strings"
	"sync"

	"github.com/ccompress/ccompress/internal/format"
)

// A Block is a piece of text that decodes without the others.
type Block struct {
	Coding       // repeats the header's, in case that is lost
	Size    int  // bytes of text
	Games   int  // games that start in it
	Leading bool // text comes before the first of them, or there are none
	Payload []byte

	// OpenLine means that the text ends within a line. It is known only from
	// OpenLineSince on, and spares an append the decoding of the last block.
	OpenLine bool

	// Extension is for later releases to give a meaning to. A reader checks it
	// with the rest of the frame, and passes over it.
	Extension []byte

	// checks are the checksums of ever longer prefixes of the text, each
	// ending before a game. The last covers all of it.
	checks []uint32
}

// The formats that brought fields of a Block.
const (
	OpenLineSince   = format.V2
	extensionsSince = format.V2
)

// payloads holds the memory of blocks that were released.
var payloads sync.Pool

// newPayload returns n bytes of any value.
func newPayload(n int) []byte {
	if spare, ok := payloads.Get().(*[]byte); ok && cap(*spare) >= n {
		return (*spare)[:n]
	}
	return make([]byte, n, n+n/8) // the next block's is likely to fit too
}

// Release lets a block that is read later reuse the payload's memory. Nothing
// may refer to it any more.
func (b *Block) Release() {
	payload := b.Payload
	b.Payload = nil
	payloads.Put(&payload)
}

// checkSpacing is the mean bytes of text between checks: what a reader
// decodes past the game it wants, against four bytes of archive.
const checkSpacing = 128 << 10

// NewBlock describes text, whose games begin at starts, as coded in payload.
func NewBlock(text []byte, starts []int, coding Coding, payload []byte) *Block {
	b := &Block{Coding: coding, Size: len(text), Games: len(starts), Leading: isLeading(text, starts), Payload: payload}
	b.OpenLine = coding.Version >= OpenLineSince && EndsInOpenLine(text)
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

// EndsInOpenLine reports whether text ends within a line. Zeros at its end do not
// count, as they may be padding, or half of a line end in UTF-16.
func EndsInOpenLine(text []byte) bool {
	text = bytes.TrimRight(text, "\x00")
	return len(text) > 0 && text[len(text)-1] != '\n' && text[len(text)-1] != '\r'
}

// MaxPayload is the limit on a payload. It leaves room for text that is stored
// with the offsets of its games.
func MaxPayload(size, games int) int64 { return int64(size + 1 + 4*games) }

func (b *Block) withinLimits() bool {
	return b.Size <= MaxBlockSize && b.Games <= min(b.Size, MaxBlockGames) && int64(len(b.Payload)) <= MaxPayload(b.Size, b.Games) &&
		(len(b.Extension) == 0 || b.Version >= extensionsSince && len(b.Extension) <= maxExtension)
}

// isStored reports whether a payload of a given length, which begins with
// start, holds the block's text as it is.
func (b *Block) isStored(length int, start string) bool {
	return length > b.Size && strings.HasPrefix(start, "\x00")
}

// mayQuote reports whether such a payload can contain the frames of another
// archive: whether any stretch of the text may stand in it as it is.
func (b *Block) mayQuote(length int, start string) bool {
	return b.Codec.keepsLiterals() || b.isStored(length, start)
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

// A Checker checks a block's text as it grows, and sums each byte once.
type Checker struct {
	block *Block
	size  int
	sum   uint32
}

// Checker returns a Checker for one decoding of the block.
func (b *Block) Checker() Checker { return Checker{block: b} }

// Holds reports whether text, with games that begin at starts, is the block's
// text up to the end of game n, a result of Checkable. The text must begin with
// that of the call before.
func (c *Checker) Holds(text []byte, starts []int, n int) bool {
	b := c.block
	if len(text) < c.size || len(starts) != n || isLeading(text, starts) != b.Leading {
		return false
	}
	c.size, c.sum = len(text), crc32.Update(c.sum, crc32.IEEETable, text[c.size:])
	if n == b.Games {
		return c.size == b.Size && c.sum == b.checks[len(b.checks)-1]
	}
	return c.sum == b.checks[n/b.stride()-1]
}
