package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ccompress/ccompress/engine"
)

// The engine codec is dozens of times as slow as net, and ties an archive to one
// engine release. Within these bounds it is worth that.
const (
	maxAutoEngineSize = 8 << 20 // bytes of text
	minAutoEngineGain = 30      // thousandths of net's archive
)

// A Choice is a codec and the reason for it.
type Choice struct {
	Codec  Codec
	Reason string // for users; it can follow "as"
}

// Choose picks Engine or Net for a text, on the assumption that there is an
// engine. A long text may be given in part, if that is over 8 MiB.
func Choose(text []byte) Choice {
	if len(text) > maxAutoEngineSize {
		return Choice{Net, fmt.Sprintf("the input is over %d MiB, on which an engine takes long", maxAutoEngineSize>>20)}
	}
	gain := engineGain(text)
	if gain < minAutoEngineGain {
		return Choice{Net, fmt.Sprintf("an engine would likely save less than %d%%", minAutoEngineGain/10)}
	}
	return Choice{Engine, fmt.Sprintf("an engine should save about %d%%", (gain+5)/10)}
}

// Auto is Choose for a stream, and for the engines at hand: without a usable
// one, the choice is Net. It reads the start of text, and returns a reader of
// the whole.
func Auto(ctx context.Context, text io.Reader, engines *Engines) (Choice, io.Reader, error) {
	start, err := io.ReadAll(io.LimitReader(text, maxAutoEngineSize+1))
	if err != nil {
		return Choice{}, nil, err
	}
	whole := io.Reader(bytes.NewReader(start))
	if len(start) > maxAutoEngineSize { // a terminal would wait for a second end of input
		whole = io.MultiReader(whole, text)
	}
	choice := Choose(start)
	if choice.Codec != Engine {
		return choice, whole, nil
	}
	if _, err := engines.Open(ctx); errors.Is(err, engine.ErrNotFound) {
		choice = Choice{Net, "Stockfish was not found"}
	} else if err != nil {
		choice = Choice{Net, "Stockfish cannot be used: " + err.Error()}
	}
	return choice, whole, context.Cause(ctx)
}
