package block

import (
	"unicode/utf8"

	"github.com/ccompress/ccompress/internal/codec/tags"
	"github.com/ccompress/ccompress/pgn"
)

// Lookahead is how far past a block's greatest size a [Cutter] may look. It
// holds the longest token, in UTF-16 too.
const Lookahead = 2 * pgn.MaxToken

// A block ends early at any of these counts, which bound the memory that
// coding it takes. Real games reach them only in the largest blocks.
const (
	MaxGames     = tags.MaxBlockGames
	maxBlockTags = tags.MaxBlockTags - tags.MaxTags // leaves room for the last game's

	// Items are limited to one for so many bytes of the block size, within bounds.
	bytesPerItem = 3
	minItemLimit = 1 << 20
	maxItemLimit = 2 << 20
)

// A Block is a piece of the input that is coded on its own.
type Block struct {
	Text   []byte // a part of the data given to Cut
	Starts []int  // where games start in Text

	encoding  encoding
	plain     []byte // Text, in UTF-8 if it is UTF-16
	items     []item // the tokens of plain, less the space between them
	firsts    []int  // the first item of each game
	continues bool   // the block begins inside a game
	splits    bool   // the block ends inside a game
}

// game returns the text of one of the block's games.
func (b *Block) game(i int) []byte {
	if i+1 == len(b.Starts) {
		return b.Text[b.Starts[i]:]
	}
	return b.Text[b.Starts[i]:b.Starts[i+1]]
}

// A Cutter divides one input into blocks. It carries the reader's state from
// each block to the next, so that games are the same at any block size.
type Cutter struct {
	size     int
	begun    bool
	encoding encoding
	scanner  pgn.Scanner
	carried  int  // what the last block left of its last token
	inGame   bool // the last block ended inside a game
}

// NewCutter returns a Cutter of blocks of at most size bytes, 4 or more.
func NewCutter(size int) *Cutter { return &Cutter{size: size} }

// Cut returns the block at the start of data, which is the input from where
// the last block ended: at least size+[Lookahead] bytes, or all that is left.
// The block ends where a game starts, unless it holds no more than one.
func (c *Cutter) Cut(data []byte) *Block {
	data = data[:min(len(data), c.size+Lookahead)]
	if !c.begun {
		c.begun, c.encoding = true, sniff(data)
	}
	b := &Block{encoding: c.encoding, continues: c.inGame}
	if len(data) == 1 {
		b.encoding = bytewise // an odd byte after UTF-16
	}
	size := b.encoding.wholeCharacters(data, c.size)
	plain, limit := b.encoding.toPlain(data, size)

	scanned := c.scan(b, plain, limit)
	end := min(scanned, limit)
	for b.encoding != bytewise && end < len(plain) && !utf8.RuneStart(plain[end]) {
		end--
	}
	if last := len(b.firsts) - 1; end < len(plain) && last >= 0 && b.items[b.firsts[last]].start > 0 {
		end = int(b.items[b.firsts[last]].start)
		b.items, b.firsts = b.items[:b.firsts[last]], b.firsts[:last]
		c.scanner, c.carried, c.inGame = pgn.Scanner{}, 0, false
	} else {
		b.clip(end)
		c.carried, c.inGame = scanned-end, c.inGame || last >= 0
		b.splits = c.inGame && end < len(plain)
	}
	b.plain = plain[:end]
	b.locate(data)
	return b
}

// scan gives b the tokens that start before limit, and returns where they end.
func (c *Cutter) scan(b *Block, plain []byte, limit int) int {
	const typicalItem = 5 // bytes
	maxItems := min(max(c.size/bytesPerItem, minItemLimit), maxItemLimit)
	b.items = make([]item, 0, limit/typicalItem+1)
	at, tagCount := c.carried, 0
	if at > 0 {
		b.items = append(b.items, item{end: uint32(at), kind: textItem})
	}
	for at < limit && len(b.items) < maxItems {
		token := c.scanner.Scan(plain[at:])
		start := at
		at += len(token.Text)
		end := at
		if at < limit && plain[at] == ' ' && len(token.Text) < pgn.MaxToken {
			at++ // nearly half of all tokens would be this
		}
		switch token.Kind {
		case pgn.Space:
			continue
		case pgn.Tag:
			tagCount++
		case pgn.Text:
			if n := len(b.items); n > 0 && b.items[n-1].kind == textItem {
				b.items[n-1].end = uint32(end)
				continue
			}
		}
		// Filled in place: to build it on the stack and copy it stalls the processor.
		b.items = append(b.items, item{})
		it := &b.items[len(b.items)-1]
		it.start, it.end, it.kind = uint32(start), uint32(end), itemKinds[token.Kind]
		if token.StartsGame {
			b.firsts = append(b.firsts, len(b.items)-1)
			if len(b.firsts) > MaxGames || tagCount > maxBlockTags {
				return start
			}
		}
	}
	return at
}

// clip makes text of an item that goes on past the block's end.
func (b *Block) clip(end int) {
	for n := len(b.items); n > 0 && int(b.items[n-1].end) > end; n-- {
		last := &b.items[n-1]
		*last = item{start: min(last.start, uint32(end)), end: uint32(end), kind: textItem}
	}
}

// locate sets Text and Starts, which count bytes of the input.
func (b *Block) locate(data []byte) {
	b.Starts = make([]int, len(b.firsts))
	done, size := 0, 0
	for i, first := range b.firsts {
		start := int(b.items[first].start)
		size += b.encoding.size(b.plain[done:start])
		b.Starts[i], done = size, start
	}
	b.Text = data[:size+b.encoding.size(b.plain[done:])]
}

// sections returns what comes before the block's first game, and its games.
func (b *Block) sections() (lead section, games []section) {
	games = make([]section, len(b.firsts))
	items, end := b.items, len(b.plain)
	for i := len(games) - 1; i >= 0; i-- {
		first := b.firsts[i]
		start := int(items[first].start)
		games[i] = section{text: b.plain[:end], start: start, items: items[first:]}
		items, end = items[:first], start
	}
	return section{text: b.plain[:end], items: items}, games
}
