package archive

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/ccompress/ccompress/internal/codec/block"
	"github.com/ccompress/ccompress/internal/container"
)

// Stats say what a Writer did. Of the blocks that Resume kept, only the games
// and the bytes are counted.
type Stats struct {
	block.Stats
	InputBytes   int64
	OutputBytes  int64
	ResumedBytes int64 // the payloads that Resume kept

	// FaultyBlocks are those that the codec failed on, and that were stored
	// instead. Fault is the first such failure. The archive is intact.
	FaultyBlocks int64
	Fault        error
}

// Warning describes the Fault to users, if there is one.
func (s Stats) Warning() error {
	if s.Fault == nil {
		return nil
	}
	return fmt.Errorf("the archive is intact, but %d of its blocks could not be compressed, which may be a bug in ccompress: %w", s.FaultyBlocks, s.Fault)
}

// A Writer compresses what is written to it into one member.
type Writer struct {
	workers *workers
	header  container.Header
	codec   blockCodec
	cut     cutter
	full    int                // the bytes of text that cut wants
	text    []byte             // not yet cut
	kept    []*container.Block // by Resume, and not yet seen again in the input
	closed  bool

	inFlight chan struct{} // holds a token for each block that is not yet written
	written  chan struct{} // closed when the latest block is written

	// Each block's job uses these in its turn.
	out   *container.Writer
	stats Stats
}

// NewWriter returns a Writer that writes to w, from other goroutines, each
// block as soon as it and those before it are done.
func NewWriter(ctx context.Context, w io.Writer, o Options) (*Writer, error) {
	return newWriter(ctx, o, func(z *Writer) (err error) {
		z.out, err = container.NewWriter(w, z.header)
		return err
	})
}

// Resume returns a Writer that completes the archive that an interrupted
// Writer left in file. It wants the whole input again, and compares instead of
// coding as far as the archive got. The default format is the one that it began in.
func Resume(ctx context.Context, file *os.File, o Options) (*Writer, error) {
	if begun, err := container.NewReader(io.NewSectionReader(file, 0, math.MaxInt64)); err == nil {
		o.Version = cmp.Or(o.Version, begun.Header().Version)
	}
	return newWriter(ctx, o, func(z *Writer) (err error) {
		if z.out, z.kept, err = container.Resume(file, z.header); err == nil {
			z.stats.ResumedBytes = z.out.Payloads()
		}
		return err
	})
}

func newWriter(ctx context.Context, o Options, connect func(*Writer) error) (*Writer, error) {
	work, err := newWorkers(ctx, o)
	if err != nil {
		return nil, err
	}
	z := &Writer{
		workers:  work,
		inFlight: make(chan struct{}, work.window()),
		written:  make(chan struct{}),
	}
	close(z.written)
	if z.header, err = work.headerFor(work.coding()); err != nil {
		return nil, work.stop(err)
	}
	if z.codec, err = work.codecFor(z.header); err != nil {
		return nil, work.stop(err)
	}
	z.resetCutter()
	if err := connect(z); err != nil {
		return nil, work.stop(err)
	}
	return z, nil
}

func (z *Writer) resetCutter() {
	cut, lookahead := z.codec.newCutter(z.workers.BlockSize)
	z.cut, z.full = cut, z.workers.BlockSize+lookahead
}

// Write takes more text. The first error sticks.
func (z *Writer) Write(p []byte) (n int, err error) {
	for n < len(p) && z.workers.err() == nil {
		part := p[n:min(len(p), n+z.full-len(z.text))]
		z.reserve(len(part))
		z.text = append(z.text, part...)
		n += len(part)
		if len(z.text) == z.full {
			z.cutBlock()
		}
	}
	if err := z.workers.err(); err != nil {
		return n, z.workers.stop(err)
	}
	return n, nil
}

// reserve makes room for more text. Short input gets a short buffer, and long
// input is spared the copies of growing by steps.
func (z *Writer) reserve(more int) {
	const short = 64 << 10
	if need := len(z.text) + more; need > cap(z.text) && need > short {
		z.text = append(make([]byte, 0, z.full), z.text...)
	}
}

// cutBlock sends the front of the text on its way.
func (z *Writer) cutBlock() {
	var b plainBlock
	if err := catchPanic(func() error { b = z.cut(z.text); return nil }); err != nil {
		b.text = z.text[:min(len(z.text), z.workers.BlockSize)]
		b.encode = func(context.Context, progressFunc) ([]byte, block.Stats, error) { return nil, block.Stats{}, err }
		z.resetCutter()
	}
	// The block keeps its bytes: the text only ever grows behind them.
	z.text = z.text[len(b.text):]
	if len(z.kept) > 0 {
		z.compare(b.text)
	} else {
		z.submit(b, len(z.text) == 0)
	}
}

func (z *Writer) compare(text []byte) {
	kept := z.kept[0]
	z.kept = z.kept[1:]
	if !kept.Holds(text) {
		z.workers.fail(z.errOtherInput())
		return
	}
	z.stats.Games += int64(kept.Games)
	z.stats.InputBytes += int64(kept.Size)
	z.workers.tracker(kept.Size)(1, 1)
}

func (z *Writer) errOtherInput() error {
	return fmt.Errorf("%w: the input after byte %d, or the block size, is not what the run began with", ErrCannotResume, z.stats.InputBytes)
}

func (z *Writer) submit(b plainBlock, last bool) {
	z.inFlight <- struct{}{}
	previous, written := z.written, make(chan struct{})
	z.written = written
	var coded *container.Block
	var stats Stats
	z.workers.start(func() {
		var err error
		if coded, stats, err = z.workers.encode(z.header.Coding, z.codec, b); err == nil {
			err = z.verifyIfClockDependent(coded)
		}
		if err != nil {
			z.workers.fail(err)
		}
		b = plainBlock{} // it is large, and the wait for a turn may be long
	}, func() {
		<-previous
		if z.workers.err() == nil {
			z.emit(coded, stats, last)
		}
		close(written)
		<-z.inFlight
	})
}

func (z *Writer) emit(b *container.Block, stats Stats, last bool) {
	z.stats.Add(stats.Stats)
	z.stats.InputBytes += int64(b.Size)
	z.stats.FaultyBlocks += stats.FaultyBlocks
	z.stats.Fault = cmp.Or(z.stats.Fault, stats.Fault)
	if err := z.out.WriteBlock(b, last); err != nil {
		z.workers.fail(err)
	}
}

// Close completes the archive. It leaves the underlying writer open.
func (z *Writer) Close() error {
	if z.closed {
		return nil
	}
	if err := z.finish(); err != nil {
		return z.workers.stop(err)
	}
	z.closed = true
	z.workers.stop(errClosed)
	return nil
}

func (z *Writer) finish() (err error) {
	for len(z.text) > 0 && z.workers.err() == nil {
		z.cutBlock()
	}
	z.workers.jobs.Wait()
	if len(z.kept) > 0 {
		return z.errOtherInput()
	}
	if z.stats.InputBytes == 0 && z.workers.err() == nil {
		payload, stats := z.codec.store(nil, nil)
		z.emit(container.NewBlock(nil, nil, z.header.Coding, payload), Stats{Stats: stats}, true)
	}
	if err := z.workers.err(); err != nil {
		return err
	}
	z.stats.OutputBytes, err = z.out.End()
	return err
}

// Abort stops the work and leaves the archive incomplete. After Close it does
// nothing.
func (z *Writer) Abort() { z.workers.stop(errClosed) }

// Stats may be called after Close.
func (z *Writer) Stats() Stats { return z.stats }
