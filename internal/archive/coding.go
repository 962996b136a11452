package archive

import (
	"errors"
	"fmt"

	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/internal/game"
)

// catchPanic turns a panic in a model into an error.
func catchPanic(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a model: %v", cause)
		}
	}()
	return run()
}

// isExternal reports whether a codec's error came from outside the data.
func (w *workers) isExternal(err error) bool {
	return w.err() != nil || errors.Is(err, moves.ErrEngine)
}

// encode codes a piece. A block that the codec fails on is stored instead, with
// the failure in the Stats: a fault of ours may cost the user bytes, but no data.
func (w *workers) encode(coding container.Coding, p piece) (blocks []*container.Block, stats Stats, err error) {
	track := w.tracker(len(p.text))
	for len(p.text) > 0 {
		var e encoded
		err := catchPanic(func() (err error) {
			e, err = p.encode(w.ctx, p, track)
			return err
		})
		if err != nil {
			if w.isExternal(err) {
				return nil, stats, err
			}
			e = stored(p.firstBlock())
			e.stats.Fault, e.stats.FaultyBlocks = err, 1
		}
		blocks, p.text = append(blocks, container.NewBlock(e.text, e.starts, coding, e.payload)), p.text[len(e.text):]
		stats.add(e.stats)
	}
	track(1, 1)
	return blocks, stats, nil
}

// firstBlock returns as much of the piece as a block holds.
func (p piece) firstBlock() (text []byte, starts []int) {
	if !p.uncounted {
		return p.text, p.starts
	}
	if starts = game.Starts(p.text); len(starts) > container.MaxBlockGames {
		return p.text[:starts[container.MaxBlockGames]], starts[:container.MaxBlockGames]
	}
	return p.text, starts
}

// decode gives the task its text, and announces each part once it is checked.
func (w *workers) decode(t *task) error {
	var err error
	if t.damaged {
		w.decodeUpToDamage(t)
	} else {
		err = w.decodeInSteps(t)
	}
	if err != nil {
		return w.explain(err, t.block, t.place)
	}
	t.track(1, 1)
	return nil
}

// explain says what it means that a block failed to decode.
func (w *workers) explain(err error, b *container.Block, place container.Place) error {
	switch {
	case errors.Is(err, ErrWrongEngine), errors.Is(err, ErrWrongModel):
		return err
	case w.isExternal(err):
		return fmt.Errorf("%v: %w", place, err)
	case b.Codec == Engine:
		return place.Damaged(err.Error() + " (or the engine answers differently than it did)")
	}
	return place.Damaged(err.Error())
}

// decodeInSteps stops at the first check, so that output begins early, and then
// at ever fewer, as each stop wakes the caller and makes engines wait.
func (w *workers) decodeInSteps(t *task) error {
	for last := t.block.Checkable(t.games); ; {
		n := t.block.Checkable(min(2*len(t.starts), last))
		if err := w.decodeGames(t, n); err != nil || n == last {
			return err
		}
	}
}

// decodeUpToDamage gives the task the text up to the last check that holds. It
// goes on past one that fails, as the damage may lie in the check itself.
func (w *workers) decodeUpToDamage(t *task) {
	for _, n := range t.block.Checks() {
		if err := w.decodeGames(t, n); err != nil && err != errTextCheck {
			return
		}
	}
}

var errTextCheck = errors.New("the decoded text has the wrong checksum")

// decodeGames takes the task on to the end of n games, if their check holds.
func (w *workers) decodeGames(t *task, n int) error {
	return catchPanic(func() (err error) {
		if t.decoder == nil {
			if t.decoder, err = t.codec.newDecoder(t.block); err != nil {
				return err
			}
			t.checker = t.block.Checker()
		}
		text, starts, err := t.decoder.decode(w.ctx, n, t.track)
		if err != nil {
			return err
		}
		if !t.checker.Holds(text, starts, n) {
			return errTextCheck
		}
		t.text, t.starts = text, starts
		t.checked <- text
		return nil
	})
}
