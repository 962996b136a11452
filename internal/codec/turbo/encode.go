package turbo

import (
	"bytes"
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

	block   Block // for checking a payload
	decoded []byte
	starts  []int
	// rejected is why the last block's columns failed their check, if they did.
	rejected error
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
//
// A payload is decoded and compared with the text before it is returned.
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
	dst, stats := e.columns.appendPayload(dst, &e.packer)
	e.rejected = e.check(dst[base:], text, starts)
	replace := func(payload []byte) {
		dst = append(dst[:base], payload...)
		stats = Stats{Games: len(starts), Layout: len(payload), Fallback: len(text)}
	}
	sound := e.rejected == nil
	if !sound || e.mayPackBetter(text, len(dst)-base) {
		e.other = e.appendPacked(e.other[:0], text, starts)
		if (!sound || len(e.other) < len(dst)-base) && e.check(e.other, text, starts) == nil {
			replace(e.other)
			sound = true
		}
	}
	if !sound || len(dst)-base > len(text) {
		e.other = appendStored(e.other[:0], text, starts)
		replace(e.other)
	}
	return Result{Payload: dst, Starts: starts, Size: len(text), Stats: stats}
}

// mayPackBetter judges by a quick look at a sample whether the general-purpose
// coder has a chance against columns of a size. It has for games that repeat.
func (e *Encoder) mayPackBetter(text []byte, size int) bool {
	sample := text[:min(len(text), 64<<10)]
	packed := len(e.packer.compress(sample, zstd.SpeedFastest))
	return 2*int64(size)*int64(len(sample)) >= int64(packed)*int64(len(text))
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

// check decodes a payload as a reader would.
func (e *Encoder) check(payload, text []byte, starts []int) (err error) {
	if err := e.block.Open(payload, len(text), len(starts)); err != nil {
		return err
	}
	// A few games at a time stay in the processor's cache.
	for from := 0; from == 0 || from < len(starts); from += gamesAhead {
		to, start, end := min(from+gamesAhead, len(starts)), 0, len(text)
		if from > 0 {
			start = starts[from]
		}
		if to < len(starts) {
			end = starts[to]
		}
		if e.decoded, e.starts, err = e.block.Text(e.decoded[:0], e.starts[:0], from, to); err != nil {
			return err
		}
		if !bytes.Equal(e.decoded, text[start:end]) || !slices.EqualFunc(e.starts, starts[from:to], func(a, b int) bool { return start+a == b }) {
			return damaged("it decodes to other text")
		}
	}
	return nil
}
