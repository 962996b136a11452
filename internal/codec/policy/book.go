package policy

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/features"
)

// A Book is an opening book: how often each move was played in the training
// games. It is a hash table that is searched as it is stored: for each bucket,
// and one more, the number of entries before it; then the entries. An entry is
// 16 more bits of the key, the move's index among the legal ones, and 16 log2
// of its count.
type Book []byte

const (
	bucketBits    = 14
	directorySize = 4 * (1<<bucketBits + 1)
	entrySize     = 4
	// LastBookMove is the last move number at which the book is consulted.
	LastBookMove = 22
)

// A MoveCount is how often one of a position's legal moves was played.
type MoveCount struct {
	Move  int // its index among them
	Count uint32
}

// BookKey returns a position's key in the book. Masters and amateurs open
// differently, so each have their own entries; players without a rating count
// as masters.
func BookKey(p *board.Position, past *features.Past) uint64 {
	if isAmateur(p, past) {
		return ^p.Hash()
	}
	return p.Hash()
}

func isAmateur(p *board.Position, past *features.Past) bool {
	rating := past.Ratings[p.Turn()]
	return 0 < rating && rating < 2100
}

func splitKey(key uint64) (bucket int, check uint16) {
	return int(key >> (64 - bucketBits)), uint16(key >> (48 - bucketBits))
}

// NewBook stores the counts of the given keys.
func NewBook(counts map[uint64][]MoveCount) Book {
	book := make(Book, directorySize)
	keys := slices.Sorted(maps.Keys(counts))
	for bucket := range 1 << bucketBits {
		for ; len(keys) > 0; keys = keys[1:] {
			home, check := splitKey(keys[0])
			if home != bucket {
				break
			}
			for _, c := range counts[keys[0]] {
				book = append(binary.LittleEndian.AppendUint16(book, check), byte(c.Move), byte(min((coder.Log2(uint64(c.Count))+8)/16, 255)))
			}
		}
		binary.LittleEndian.PutUint32(book[4*(bucket+1):], uint32((len(book)-directorySize)/entrySize))
	}
	return book
}

func (b Book) start(bucket int) int64 {
	return directorySize + entrySize*int64(binary.LittleEndian.Uint32(b[4*bucket:]))
}

// check reports whether the book can be searched.
func (b Book) check() error {
	if len(b) < directorySize || b.start(1<<bucketBits) != int64(len(b)) {
		return errors.New("its book has the wrong length")
	}
	for bucket := range 1 << bucketBits {
		if b.start(bucket) > b.start(bucket+1) {
			return errors.New("its book is out of order")
		}
	}
	return nil
}

// Find appends the counts of a position that has the given number of legal
// moves.
func (b Book) Find(dst []MoveCount, p *board.Position, past *features.Past, moves int) []MoveCount {
	if p.MoveNumber() > LastBookMove {
		return dst
	}
	bucket, check := splitKey(BookKey(p, past))
	for entry := b[b.start(bucket):b.start(bucket+1)]; len(entry) >= entrySize; entry = entry[entrySize:] {
		if binary.LittleEndian.Uint16(entry) == check && int(entry[2]) < moves {
			dst = append(dst, MoveCount{int(entry[2]), (coder.Decay(16*(256-int(entry[3])))>>13 + 1) / 2})
		}
	}
	return dst
}

// Sum returns how often the position was seen.
func TotalCount(counts []MoveCount) (seen uint64) {
	for _, c := range counts {
		seen += uint64(c.Count)
	}
	return seen
}

// InterpolateBook is Interpolate with the book's counts, if it has any.
func InterpolateBook(weights []uint32, total uint32, counts []MoveCount, p *board.Position, past *features.Past) uint32 {
	if len(counts) == 0 {
		return total
	}
	return Interpolate(weights, total, counts, BookLambda(TotalCount(counts), p, past))
}

// BookLambda returns the interpolation weight of a book that has seen a
// position so often. It is at most a third for amateurs, whose openings depend
// so much on rating and time control that the network, which knows both, is the
// better guide.
func BookLambda(seen uint64, p *board.Position, past *features.Past) coder.Prob {
	most := 3 << 8
	if isAmateur(p, past) {
		most = -1 << 8
	}
	return coder.Squash(min(coder.Log2(seen)-2<<8, most))
}
