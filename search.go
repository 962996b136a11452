package ccompress

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"iter"

	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/internal/query"
	"github.com/ccompress/ccompress/internal/source"
)

// A Filter picks games. A game must pass every field that is set, and every
// element of a list; the zero Filter passes all. The fields are the flags of
// ccompress search, and docs/search.md has their rules in full.
type Filter struct {
	// Players, White and Black are whole names, or surnames before a comma, in
	// any letter case.
	Players      []string
	White, Black string

	// MinElo and MaxElo bound both players' ratings.
	MinElo, MaxElo int

	// Speeds are alternatives: "ultrabullet", "bullet", "blitz", "rapid",
	// "classical" or "correspondence".
	Speeds []string

	// Tags are tests such as "Date >= 2024.06.01" or "ECO ~ ^B9".
	Tags []string

	// Positions, Pieces and Material describe positions that the main line
	// reaches: by a FEN, by a FEN's first field with only some of the pieces, and
	// by all their pieces, as in "KRPvKR".
	Positions []string
	Pieces    []string
	Material  []string

	// Games lists numbers, as in "1,5,9-12,20-".
	Games string

	// Unique passes only the first of the games with the same players, result,
	// start and moves.
	Unique bool

	// Sample is the fraction of the games to draw, repeatably for a Seed.
	Sample float64
	Seed   uint64

	// Invert gives the games that Sample leaves out or, if that is 0, those that
	// the fields above leave out.
	Invert bool

	// Limit ends the search after so many games.
	Limit int64
}

// Search yields in order the games of a stream that pass f. The stream is PGN,
// PGN packed with gzip, bzip2, xz, zstd, zip or tar, or an archive. It works
// on all threads, in bounded memory. A record's Text is in UTF-8 if the stream's
// is UTF-16. An error, of the filter too, is the last thing it yields.
func Search(r io.Reader, f Filter, options ...Option) iter.Seq2[*Record, error] {
	return records(func(yield func(*Record) bool) error {
		s, err := newSettings(options)
		if err != nil {
			return err
		}
		search, err := query.New(query.Filter(f), s.charset, s.ThreadCount())
		if err != nil {
			return err
		}
		input, err := source.Open(bufio.NewReader(r), "", nil)
		if err != nil {
			return err
		}
		defer input.Close()
		batches, err := input.Batches(s.context(), s.Options)
		if err != nil {
			return err
		}
		return yieldMatches(s.context(), search, batches, s.charset, yield)
	})
}

// Search is the function [Search] on the archive's games. It reads only the
// blocks that it must.
func (a *Archive) Search(f Filter) iter.Seq2[*Record, error] {
	return records(func(yield func(*Record) bool) error {
		search, err := query.New(query.Filter(f), a.charset, a.threads)
		if err != nil || a.games == nil {
			return err
		}
		r, err := a.games.NewBatchReader(a.ctx)
		if err != nil {
			return err
		}
		defer r.Close()
		return yieldMatches(a.ctx, search, r.Batches(), a.charset, yield)
	})
}

// records makes an iterator of a function that returns its error.
func records(run func(yield func(*Record) bool) error) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		if err := run(func(r *Record) bool { return yield(r, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func yieldMatches(ctx context.Context, s *query.Search, batches iter.Seq2[game.Batch, error], charset game.Charset, yield func(*Record) bool) error {
	newList := func() *recordList { return &recordList{charset: charset} }
	for list, err := range query.Run(ctx, s, batches, game.Need{AllTags: true, Parts: game.Everything, Text: true}, newList) {
		if err != nil {
			return err
		}
		for _, r := range list.records {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if !yield(r) {
				return nil
			}
		}
	}
	return nil
}

type recordList struct {
	charset game.Charset
	records []*Record
}

func (l *recordList) Add(number int64, g *game.Game) {
	l.records = append(l.records, newRecord(number, g, bytes.Clone(g.Text), l.charset))
}
