package archive

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/ccompress/ccompress/internal/codec/block"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/container"
)

// Stats say what a Writer did. Of the blocks that Resume kept, only the games
// and the bytes are counted.
type Stats struct {
	block.Stats
	InputBytes   int64
	OutputBytes  int64
	ResumedBytes int64 // the payloads that Resume kept
}

// A Writer compresses what is written to it into one member.
type Writer struct {
	crew   *crew
	header container.Header
	codec  moves.Codec
	cutter *block.Cutter
	text   []byte             // not yet cut
	kept   []*container.Block // by Resume, and not yet seen again in the input
	closed bool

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
// coding as far as the archive got.
func Resume(ctx context.Context, file *os.File, o Options) (*Writer, error) {
	return newWriter(ctx, o, func(z *Writer) (err error) {
		if z.out, z.kept, err = container.Resume(file, z.header); err == nil {
			z.stats.ResumedBytes = z.out.Payloads()
		}
		return err
	})
}

func newWriter(ctx context.Context, o Options, connect func(*Writer) error) (*Writer, error) {
	c, err := newCrew(ctx, o)
	if err != nil {
		return nil, err
	}
	z := &Writer{
		crew:     c,
		cutter:   block.NewCutter(c.BlockSize),
		inFlight: make(chan struct{}, c.window()),
		written:  make(chan struct{}),
	}
	close(z.written)
	if z.header, err = c.header(c.Codec); err != nil {
		return nil, c.stop(err)
	}
	if z.codec, err = c.codec(z.header); err != nil {
		return nil, c.stop(err)
	}
	if err := connect(z); err != nil {
		return nil, c.stop(err)
	}
	return z, nil
}

// Write takes more text. The first error sticks.
func (z *Writer) Write(p []byte) (n int, err error) {
	full := z.crew.BlockSize + block.Lookahead
	for n < len(p) && z.crew.err() == nil {
		part := p[n:min(len(p), n+full-len(z.text))]
		z.reserve(len(part), full)
		z.text = append(z.text, part...)
		n += len(part)
		if len(z.text) == full {
			z.cutBlock()
		}
	}
	if err := z.crew.err(); err != nil {
		return n, z.crew.stop(err)
	}
	return n, nil
}

// reserve makes room for more text. Short input gets a short buffer, and long
// input is spared the copies of growing by steps.
func (z *Writer) reserve(more, full int) {
	const short = 64 << 10
	if need := len(z.text) + more; need > cap(z.text) && need > short {
		z.text = append(make([]byte, 0, full), z.text...)
	}
}

// cutBlock sends the front of the text on its way.
func (z *Writer) cutBlock() {
	var b *block.Block
	cutErr := contain(func() error { b = z.cutter.Cut(z.text); return nil })
	if cutErr != nil {
		b = &block.Block{Text: z.text[:min(len(z.text), z.crew.BlockSize)]}
		z.cutter = block.NewCutter(z.crew.BlockSize)
	}
	// The block keeps its bytes: the text only ever grows behind them.
	z.text = z.text[len(b.Text):]
	if len(z.kept) > 0 {
		z.compare(b)
	} else {
		z.submit(b, cutErr, len(z.text) == 0)
	}
}

func (z *Writer) compare(b *block.Block) {
	kept := z.kept[0]
	z.kept = z.kept[1:]
	if !kept.Holds(b.Text) {
		z.crew.fail(z.errOtherInput())
		return
	}
	z.stats.Games += int64(kept.Games)
	z.stats.InputBytes += int64(kept.Size)
	z.crew.tracker(kept.Size)(1, 1)
}

func (z *Writer) errOtherInput() error {
	return fmt.Errorf("%w: the input after byte %d, or the block size, is not what the run began with", ErrCannotResume, z.stats.InputBytes)
}

func (z *Writer) submit(b *block.Block, cutErr error, last bool) {
	z.inFlight <- struct{}{}
	previous, written := z.written, make(chan struct{})
	z.written = written
	var coded *container.Block
	var stats block.Stats
	z.crew.start(func() {
		var err error
		if coded, stats, err = z.crew.encode(z.header, z.codec, b, cutErr); err != nil {
			z.crew.fail(err)
		}
		b = nil // it is large, and the wait for a turn may be long
	}, func() {
		<-previous
		if z.crew.err() == nil {
			z.emit(coded, stats, last)
		}
		close(written)
		<-z.inFlight
	})
}

func (z *Writer) emit(b *container.Block, stats block.Stats, last bool) {
	z.stats.Add(stats)
	z.stats.InputBytes += int64(b.Size)
	if err := z.out.WriteBlock(b, last); err != nil {
		z.crew.fail(err)
	}
}

// Close completes the archive. It leaves the underlying writer open.
func (z *Writer) Close() error {
	if z.closed {
		return nil
	}
	if err := z.finish(); err != nil {
		return z.crew.stop(err)
	}
	z.closed = true
	z.crew.stop(errClosed)
	return nil
}

func (z *Writer) finish() (err error) {
	for len(z.text) > 0 && z.crew.err() == nil {
		z.cutBlock()
	}
	z.crew.jobs.Wait()
	if len(z.kept) > 0 {
		return z.errOtherInput()
	}
	if z.stats.InputBytes == 0 && z.crew.err() == nil {
		payload, stats := block.Store(new(block.Block))
		z.emit(container.NewBlock(nil, nil, z.header.Codec, payload), stats, true)
	}
	if err := z.crew.err(); err != nil {
		return err
	}
	z.stats.OutputBytes, err = z.out.End()
	return err
}

// Abort stops the work and leaves the archive incomplete. After Close it does
// nothing.
func (z *Writer) Abort() { z.crew.stop(errClosed) }

// Stats may be called after Close.
func (z *Writer) Stats() Stats { return z.stats }
