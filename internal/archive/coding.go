package archive

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ccompress/ccompress/internal/codec/block"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/rank"
)

// header describes what the crew's options write with a codec.
func (c *crew) header(codec Codec) (container.Header, error) {
	h := container.Header{Codec: codec}
	if c.Model != nil {
		h.Model = c.Model.Hash()
	}
	if codec == Engine {
		pool, err := c.Engines.Open(c.ctx)
		if err != nil {
			return h, err
		}
		h.Engine = settingsOf(pool, c.Depth)
	}
	return h, nil
}

// codec returns the move codec that h describes, with its engine started.
func (c *crew) codec(h container.Header) (codec moves.Codec, err error) {
	weights, err := c.weights(h.Model)
	switch {
	case err != nil:
		return codec, err
	case h.Codec == Fast:
		return moves.Fast(weights), nil
	case h.Codec == Net:
		return moves.Net(weights), nil
	}
	pool, err := c.Engines.matching(c.ctx, h.Engine)
	if err != nil {
		return codec, err
	}
	return moves.Engine(weights, pool, h.Engine.Depth), nil
}

// weights returns the user's model with a hash, or nil for the embedded one.
func (c *crew) weights(hash uint64) (*rank.Model, error) {
	if hash == 0 {
		return nil, nil
	}
	var given []string
	for _, model := range c.Models() {
		if model.Hash() == hash {
			return model, nil
		}
		given = append(given, fmt.Sprintf("%016x", model.Hash()))
	}
	if given == nil {
		return nil, fmt.Errorf("%w: the archive needs the weights with hash %016x, and none were given", ErrWrongModel, hash)
	}
	return nil, fmt.Errorf("%w: the archive needs the weights with hash %016x, not %s", ErrWrongModel, hash, strings.Join(given, " or "))
}

// contain turns a panic in a model into an error.
func contain(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a model: %v", cause)
		}
	}()
	return run()
}

// outside reports whether a model's error came from outside the data.
func (c *crew) outside(err error) bool { return c.err() != nil || errors.Is(err, moves.ErrEngine) }

// encode codes a block. One that the cutter has failed on, with cutErr, or that
// a model fails on is stored instead: a fault of ours may cost the user bytes,
// but no data.
func (c *crew) encode(h container.Header, codec moves.Codec, b *block.Block, cutErr error) (*container.Block, block.Stats, error) {
	var payload []byte
	var stats block.Stats
	track := c.tracker(len(b.Text))
	err := cutErr
	if err == nil {
		err = contain(func() (err error) {
			payload, stats, err = block.Encode(c.ctx, codec.WithProgress(track), b)
			return err
		})
	}
	if err != nil {
		if c.outside(err) {
			return nil, stats, err
		}
		payload, stats = block.Store(b)
	}
	track(1, 1)
	return container.NewBlock(b.Text, b.Starts, h.Codec, payload), stats, nil
}

// decode fills in the task's text, and checks it.
func (c *crew) decode(t *task) error {
	b := t.block
	n := b.Checkable(t.games)
	track := c.tracker(b.Size)
	err := contain(func() (err error) {
		t.text, t.starts, err = block.Decode(c.ctx, t.codec.WithProgress(track), b.Payload, b.Size, b.Games, n)
		return err
	})
	if err != nil && c.outside(err) {
		return fmt.Errorf("%v: %w", t.place, err)
	}
	if err == nil && !b.Verify(t.text, t.starts, n) {
		err = errors.New("the decoded text has the wrong checksum")
	}
	if err != nil {
		cause := err.Error()
		if b.Codec == Engine {
			cause += " (or the engine answers differently than it did)"
		}
		return t.place.Damaged(cause)
	}
	track(1, 1)
	return nil
}
