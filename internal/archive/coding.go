package archive

import (
	"errors"
	"fmt"
	"sort"

	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/container"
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

// encode codes a block. One that the codec fails on is stored instead, with the
// failure in the Stats: a fault of ours may cost the user bytes, but no data.
func (w *workers) encode(coding container.Coding, codec blockCodec, b plainBlock) (*container.Block, Stats, error) {
	var payload []byte
	var stats Stats
	track := w.tracker(len(b.text))
	err := catchPanic(func() (err error) {
		payload, stats.Stats, err = b.encode(w.ctx, track)
		return err
	})
	if err != nil {
		if w.isExternal(err) {
			return nil, stats, err
		}
		payload, stats.Stats = codec.store(b.text, b.starts)
		stats.Fault, stats.FaultyBlocks = err, 1
	}
	track(1, 1)
	return container.NewBlock(b.text, b.starts, coding, payload), stats, nil
}

// decode fills in the task's text, and checks it.
func (w *workers) decode(t *task) error {
	track := w.tracker(t.block.Size)
	var err error
	if t.damaged {
		w.decodeUpToDamage(t, track)
	} else {
		err = w.decodeGames(t, t.block.Checkable(t.games), track)
	}
	switch {
	case err == nil:
		track(1, 1)
		return nil
	case w.isExternal(err):
		return fmt.Errorf("%v: %w", t.place, err)
	case t.block.Codec == Engine:
		return t.place.Damaged(err.Error() + " (or the engine answers differently than it did)")
	}
	return t.place.Damaged(err.Error())
}

// decodeGames gives the task the block's first n games, if their check holds.
func (w *workers) decodeGames(t *task, n int, track progressFunc) error {
	return catchPanic(func() error {
		text, starts, err := t.codec.decode(w.ctx, t.block, n, track)
		if err != nil {
			return err
		}
		if !t.block.Verify(text, starts, n) {
			return errors.New("the decoded text has the wrong checksum")
		}
		t.text, t.starts = text, starts
		return nil
	})
}

// decodeUpToDamage gives the task the text up to the last check that holds. A
// decoder cannot go on from where it stopped, so that check is found by binary
// search, in at most nine attempts. The whole text comes first, as the damage
// may lie in an earlier check.
func (w *workers) decodeUpToDamage(t *task, track progressFunc) {
	checks := t.block.Checks()
	fails := func(i int) bool { return w.decodeGames(t, checks[i], track) != nil }
	if last := len(checks) - 1; fails(last) {
		sort.Search(last, fails)
	}
}
