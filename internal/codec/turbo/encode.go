package turbo

import (
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// An Encoder makes payloads, and keeps its buffers from one to the next. The
// zero Encoder is ready for use.
type Encoder struct {
	columns columnWriter
	packer  packer
	texts   list
	other   []byte // a payload to compare with
}

// A Result is an encoded block.
type Result struct {
	// Payload is dst with at most Size + 1 + 4 * len(Starts) bytes appended.
	Payload []byte
	Starts  []int // of the games in the text
	Size    int   // of the text that was encoded
	Stats   Stats
}

// Encode appends to dst the payload for a text of at most MaxSize bytes, which
// begins a file or a game. Its games start where pgn.Scanner says. If there are
// more than MaxGames, it stops before the first too many, and the caller makes
// the text from Size on its next block.
func (e *Encoder) Encode(dst, text []byte) Result {
	starts, size := e.columns.find(slices.Clip(text))
	return e.finish(dst, text[:size], starts)
}

// EncodeAt is Encode for a text with at most MaxGames games whose starts, in
// rising order, are known. The text may begin anywhere, and be in any encoding.
func (e *Encoder) EncodeAt(dst, text []byte, starts []int) Result {
	e.columns.cut(slices.Clip(text), starts)
	return e.finish(dst, text, starts)
}

// finish chooses the mode, once e.columns has read the games.
func (e *Encoder) finish(dst, text []byte, starts []int) Result {
	base := len(dst)
	e.packer.reset(len(text), len(starts))
	dst, stats := e.columns.appendPayload(dst, &e.packer)
	fits := e.packer.allowance.holds()
	tryOther := func() {
		if !fits || len(e.other) < len(dst)-base {
			dst, fits = append(dst[:base], e.other...), true
			stats = Stats{Games: len(starts), Layout: len(e.other), Fallback: len(text)}
		}
	}
	if !fits || e.mayPackBetter(text, len(dst)-base) {
		e.other = e.appendPacked(e.other[:0], text, starts)
		tryOther()
	}
	if len(dst)-base > len(text) {
		e.other = appendStored(e.other[:0], text, starts)
		tryOther()
	}
	return Result{Payload: dst, Starts: starts, Size: len(text), Stats: stats}
}

// mayPackBetter estimates by a sample, and then by a quick pass, whether the
// general-purpose coder has a chance against columns of a size. It has for games
// that repeat.
func (e *Encoder) mayPackBetter(text []byte, size int) bool {
	comesNear := func(sample []byte) bool {
		packed := len(e.packer.compress(sample, zstd.SpeedDefault))
		return 3*int64(size)*int64(len(sample)) >= 2*int64(packed)*int64(len(text))
	}
	return comesNear(text[:min(len(text), 32<<10)]) && comesNear(text)
}

func (e *Encoder) appendPacked(dst, text []byte, starts []int) []byte {
	e.texts.reset()
	previous := 0
	for _, start := range starts {
		e.texts.add(text[previous:start])
		previous = start
	}
	e.texts.add(text[previous:])
	return e.packer.appendPack(append(dst, packedMode), &e.texts)
}

func appendStored(dst, text []byte, starts []int) []byte {
	dst = append(dst, storedMode)
	previous := 0
	for _, start := range starts {
		dst, previous = binary.AppendUvarint(dst, uint64(start-previous)), start
	}
	return append(dst, text...)
}
