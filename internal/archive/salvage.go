package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ccompress/ccompress/internal/container"
)

// A Loss is a fault that Salvage met, or games that it could not recover.
type Loss struct {
	// first and last number the games lost, from 1. first is 0 for a fault
	// alone. last is first-1 if no game began in the lost text, and unknown if
	// the archive no longer says how many did.
	first, last int64

	// renumbered means that an earlier loss was of unknown size, and that the
	// numbers count as if it were none.
	renumbered bool

	cause error // nil if a Loss before this one gives it
}

// unknown is the last of a Loss without a known end.
const unknown = -1

func (l Loss) Unwrap() error { return l.cause }

func (l Loss) Error() string {
	var parts []string
	switch {
	case l.first == 0:
	case l.last == unknown:
		parts = append(parts, fmt.Sprintf("lost any games from %d on", l.first))
	case l.first == l.last:
		parts = append(parts, fmt.Sprintf("lost game %d", l.first))
	case l.first < l.last:
		parts = append(parts, fmt.Sprintf("lost games %d-%d", l.first, l.last))
	default:
		parts = append(parts, fmt.Sprintf("lost text before game %d", l.first))
	}
	if l.renumbered && l.first > 0 {
		parts[0] += " (not counting earlier games whose number is unknown)"
	}
	if l.cause != nil {
		parts = append(parts, l.cause.Error())
	}
	return strings.Join(parts, ": ")
}

// Salvage writes the text of every sound block of an archive, in order. It
// returns no losses only if the whole archive is sound.
func Salvage(ctx context.Context, w io.Writer, r io.ReaderAt, size int64, o Options) ([]Loss, error) {
	c, err := newCrew(ctx, o)
	if err != nil {
		return nil, err
	}
	defer c.stop(errClosed)
	s := salvager{crew: c, w: w, file: io.NewSectionReader(cancellable{ctx, r}, 0, size)}
	members, err := container.Survey(s.file)
	if err != nil {
		return nil, err
	}
	for _, m := range members {
		if err := s.member(m); err != nil {
			return s.losses, err
		}
	}
	return s.losses, nil
}

// cancellable lets a long search end early.
type cancellable struct {
	ctx context.Context
	r   io.ReaderAt
}

func (c cancellable) ReadAt(p []byte, offset int64) (int, error) {
	if c.ctx.Err() != nil {
		return 0, context.Cause(c.ctx)
	}
	return c.r.ReadAt(p, offset)
}

type salvager struct {
	*crew
	w          io.Writer
	file       *io.SectionReader
	size       int64
	losses     []Loss
	before     int64 // games in earlier members
	renumbered bool
}

func (s *salvager) member(m *container.Remains) error {
	for _, fault := range m.Faults {
		s.losses = append(s.losses, Loss{cause: fault})
	}
	d := s.decoderOf(m)
	var seen int64 // the member's games up to here, recovered or not
	for _, b := range m.Blocks {
		if b.AfterGap {
			s.lose(seen, b.GamesBefore, nil)
		}
		seen = b.GamesBefore + int64(b.Games)
		err := s.write(d.next())
		if errors.Is(err, ErrDamaged) || errors.Is(err, ErrWrongEngine) || errors.Is(err, ErrWrongModel) {
			s.lose(b.GamesBefore, seen, err)
		} else if err != nil {
			return err
		}
	}
	switch {
	case m.Games > seen:
		s.lose(seen, m.Games, nil)
	case m.Games < 0:
		s.losses = append(s.losses, Loss{first: s.before + seen + 1, last: unknown, renumbered: s.renumbered})
		s.renumbered = true
	}
	s.before += max(seen, m.Games)
	return nil
}

// lose notes that the member's games after the first from, up to to, are lost.
func (s *salvager) lose(from, to int64, cause error) {
	loss := Loss{first: s.before + from + 1, last: s.before + to, renumbered: s.renumbered, cause: cause}
	if n := len(s.losses); n > 0 && cause != nil && s.losses[n-1].cause == cause && s.losses[n-1].last+1 == loss.first {
		s.losses[n-1].last = loss.last
		return
	}
	s.losses = append(s.losses, loss)
}

func (s *salvager) write(t *task) error {
	if t.err != nil {
		return t.err
	}
	s.size += int64(len(t.text))
	if err := s.allow(s.size); err != nil {
		return err
	}
	_, err := writeAll(s.w, t.text)
	return err
}

func (s *salvager) decoderOf(m *container.Remains) *decoder {
	d := &decoder{crew: s.crew}
	d.source = sourceOf(m.Blocks, func(b container.Survivor) *task {
		block, err := b.Read(s.file)
		if err != nil {
			return &task{err: err}
		}
		h := m.Header
		if h.Codec != block.Codec {
			// The header is lost. The options may repeat it, and the text's
			// checksum will tell.
			if h, err = s.header(block.Codec); err != nil {
				return &task{err: fmt.Errorf("%w: %w", ErrWrongEngine, err)}
			}
		}
		return d.newTask(h, block, b.Place)
	})
	return d
}
