package ccompress

import (
	"context"
	"io"
	"iter"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/codec/block"
)

// An Archive reads the games of an archive by number, counted from 1. It
// decodes only the blocks that hold them, only as far as it must, and checks
// what it returns. It is safe for concurrent use.
type Archive struct {
	ctx     context.Context
	games   *archive.Archive
	unwatch func() bool
}

// A Record is a game in an archive.
type Record struct {
	Number int64
	Tags   []Tag

	// FEN is the position that Moves start from, or "" for the normal one. If
	// the FEN tag holds no position of chess, both are empty.
	FEN string

	// Moves are the main line in standard algebraic notation, however the text
	// spells them, up to the first that is not legal or, in a game of over two
	// million tokens, as far as those go. A null move is "--".
	Moves []string

	// Result is "1-0", "0-1", "1/2-1/2" or "*" as the movetext ends, or "".
	Result string

	// Text is the exact PGN, with whatever lies between it and the next game.
	// Text before the first game goes with that game.
	Text []byte
}

// A Tag is a tag pair, in UTF-8 and without escapes.
type Tag struct{ Name, Value string }

// Tag returns the value of the game's first tag of exactly that name, or "".
func (r *Record) Tag(name string) string {
	for _, tag := range r.Tags {
		if tag.Name == name {
			return tag.Value
		}
	}
	return ""
}

// OpenArchive reads the index of the archive in r, which has size bytes. It
// decodes nothing, and starts an engine only once a game needs it.
func OpenArchive(r io.ReaderAt, size int64, options ...Option) (*Archive, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	games, err := archive.Open(r, size, s.Options)
	if err != nil {
		return nil, err
	}
	unwatch := context.AfterFunc(s.context(), func() { games.Close() })
	return &Archive{s.context(), games, unwatch}, nil
}

// Len returns the number of games.
func (a *Archive) Len() int64 { return a.games.Games() }

// Game returns game n.
func (a *Archive) Game(n int64) (game *Record, err error) {
	for game, err = range a.Games(n, n) {
		break
	}
	return game, err
}

// Games yields the games from first to last, decoding ahead on all threads;
// Games(1, a.Len()) yields them all, even if there are none. An error is the
// last thing it yields: [ErrNoGame] if the range is not within the archive.
func (a *Archive) Games(first, last int64) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		if 1 <= first && first-1 == last && last <= a.Len() {
			return
		}
		number := first
		for text, err := range a.games.Texts(a.ctx, first, last) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(newRecord(number, text), nil) {
				return
			}
			number++
		}
	}
}

func newRecord(number int64, text []byte) *Record {
	game := block.ParseGame(text)
	r := &Record{Number: number, FEN: startFEN(game.Start), Moves: game.SAN(), Result: game.Result, Text: text}
	for _, tag := range game.Tags {
		r.Tags = append(r.Tags, Tag(tag))
	}
	return r
}

// Close stops the Archive's engines. It does not close the underlying reader.
func (a *Archive) Close() error {
	a.unwatch()
	return a.games.Close()
}
