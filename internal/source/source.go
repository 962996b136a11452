// Package source reads games however they are kept: as PGN, as packed PGN, or in
// an archive. It is the one reader behind search, export, compare and train.
package source

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/files/unpack"
	"github.com/ccompress/ccompress/internal/game"
)

// A Source is an open input. Use either Text or Batches, and only once.
type Source struct {
	// Unpacker is nil for an archive.
	Unpacker *unpack.Reader
	// Binary reports that the input begins as no text, packing or archive does.
	Binary bool

	stream  *bufio.Reader
	whole   *io.SectionReader
	archive interface{ UnfinishedAppend() bool }
	closers []io.Closer
}

// Open tells an input's kind from its first bytes. If whole is not nil, it gives
// the same bytes as r, and spares reading the blocks that a search passes over.
func Open(r *bufio.Reader, name string, whole *io.SectionReader) (*Source, error) {
	s := &Source{stream: r, whole: whole}
	format, err := unpack.Detect(r)
	if err == nil && cmp.Or(format, unpack.NamedBy(name)) != unpack.CCZ {
		start, _ := r.Peek(r.Buffered())
		s.Binary = format == nil && isBinary(start)
		// Only some of a bundle's files may be UTF-16.
		s.Unpacker, err = unpack.NewReader(r, name, whole, game.UTF8Reader)
		s.closers = append(s.closers, s.Unpacker)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// isBinary allows single NULs, which UTF-16 has.
func isBinary(data []byte) bool {
	return bytes.ContainsAny(data, "\x01\x02\x03") || bytes.Contains(data, []byte{0, 0})
}

// Text returns the PGN.
func (s *Source) Text(ctx context.Context, o archive.Options) (io.Reader, error) {
	if s.Unpacker != nil {
		return s.Unpacker, nil
	}
	r, err := archive.NewReader(ctx, s.stream, o)
	if err != nil {
		return nil, err
	}
	s.archive, s.closers = r, append(s.closers, r)
	return r, nil
}

// Batches returns the games, and tells o.Progress how much text they have passed.
func (s *Source) Batches(ctx context.Context, o archive.Options) (iter.Seq2[game.Batch, error], error) {
	if s.Unpacker != nil {
		return game.Batches(&meter{r: s.Unpacker, options: o}), nil
	}
	r, err := s.newBatchReader(ctx, o)
	if err != nil {
		return nil, err
	}
	s.archive, s.closers = r, append(s.closers, r)
	return r.Batches(), nil
}

func (s *Source) newBatchReader(ctx context.Context, o archive.Options) (*archive.BatchReader, error) {
	if s.whole != nil {
		if a, err := archive.Open(s.whole, s.whole.Size(), o); err == nil {
			s.closers = append(s.closers, a)
			return a.NewBatchReader(ctx)
		}
	}
	// Without an intact index, a stream gives the games up to the damage.
	return archive.NewBatchReader(ctx, s.stream, o)
}

// UnfinishedAppend reports whether an archive that was read to its end had one there.
func (s *Source) UnfinishedAppend() bool { return s.archive != nil && s.archive.UnfinishedAppend() }

// Close frees decoders and engines. It leaves the input open.
func (s *Source) Close() (err error) {
	for _, c := range slices.Backward(s.closers) {
		err = errors.Join(err, c.Close())
	}
	return err
}

// A meter reports and limits plain text, as the options do for an archive.
type meter struct {
	r       io.Reader
	read    int64
	options archive.Options
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	if m.read += int64(n); m.options.Progress != nil {
		m.options.Progress(m.read)
	}
	return n, cmp.Or(m.options.Allow(m.read), err)
}
