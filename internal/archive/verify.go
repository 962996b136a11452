package archive

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"

	"github.com/ccompress/ccompress/internal/container"
)

// Ways in which a new archive can fail to decode.
var (
	ErrVerify         = errors.New("the new archive does not decode to the input")
	ErrClockDependent = errors.New("the engine's scores depend on the clock, and changed when a block was verified")
)

// A Verifier passes on a text while it is compressed, and can then tell whether
// an archive holds that text.
type Verifier struct {
	io.Reader
	digest hash.Hash
}

// NewVerifier returns a Verifier that reads from text.
func NewVerifier(text io.Reader) *Verifier {
	digest := sha256.New()
	return &Verifier{io.TeeReader(text, digest), digest}
}

// Verify decodes archive, and fails with ErrVerify unless that gives what has
// been read from v. The Engines of o should not be the Writer's, whose processes
// may have a state that no later reader can reach.
func (v *Verifier) Verify(ctx context.Context, archive io.Reader, o Options) error {
	decoded := sha256.New()
	_, err := Decompress(ctx, decoded, archive, o)
	switch {
	case container.IsFault(err):
		return fmt.Errorf("%w: %w", ErrVerify, err)
	case err != nil:
		return fmt.Errorf("cannot verify the new archive: %w", err)
	case !bytes.Equal(decoded.Sum(nil), v.digest.Sum(nil)):
		return ErrVerify
	}
	return nil
}

// verifyIfClockDependent decodes new blocks before they are written, if the engine
// has shown that a slow search could change its scores.
func (z *Writer) verifyIfClockDependent(blocks []*container.Block) error {
	if z.header.Codec != Engine {
		return nil
	}
	w := z.workers
	pool, err := w.Engines.Open(w.ctx)
	if err != nil || !pool.ClockDependent() {
		return err
	}
	for _, b := range blocks {
		if err := w.decodeGames(newTask(z.codec, b), b.Games); w.isExternal(err) {
			return err
		} else if err != nil {
			return ErrClockDependent
		}
	}
	return nil
}
