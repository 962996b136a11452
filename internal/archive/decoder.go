package archive

import "github.com/ccompress/ccompress/internal/container"

// A task is a block to decode, or an error in its place.
type task struct {
	block *container.Block
	place container.Place
	codec blockCodec
	games int // to decode at least

	// damaged means that the block's checksum is wrong. Its text is then what
	// can be checked, which may be none.
	damaged bool

	decoding
	track progressFunc
	err   error

	// checked has the text each time that it has grown, and is closed when the
	// task is done. Until then the other fields are the worker's.
	checked chan []byte
}

func newTask(codec blockCodec, b *container.Block) *task {
	return &task{block: b, codec: codec, games: b.Games, track: func(int, int) {}, checked: make(chan []byte, len(b.Checks()))}
}

// A decoding is how far a block is decoded. A later task may take it further.
type decoding struct {
	text    []byte // that is checked
	starts  []int
	decoder textDecoder
	checker container.Checker
}

// release lets later tasks reuse the memory of one that is done, and has no error.
func (t *task) release() {
	t.decoder.release()
	t.block.Release()
}

// failed returns a task that is done.
func failed(err error) *task {
	t := &task{err: err, checked: make(chan []byte)}
	close(t.checked)
	return t
}

// A decoder decodes blocks ahead of its caller, and hands them over in order.
type decoder struct {
	*workers
	source func() *task // returns nil at the end; runs on the caller's goroutine
	queue  []*task

	// The latest header that prepare has seen, and what came of it.
	header   container.Header
	codec    blockCodec
	codecErr error
}

// prepare makes d.codec the codec that h describes.
func (d *decoder) prepare(h container.Header) error {
	if h != d.header {
		d.header = h
		d.codec, d.codecErr = d.codecFor(h)
	}
	return d.codecErr
}

// taskFor returns the task of decoding a whole block of a member.
func (d *decoder) taskFor(h container.Header, block *container.Block, place container.Place) *task {
	if err := d.prepare(h); err != nil {
		return failed(err)
	}
	t := newTask(d.codec, block)
	t.place, t.track = place, d.tracker(block.Size)
	return t
}

// take returns the next task, which may still be at work, or nil at the end.
func (d *decoder) take() (t *task) {
	d.readAhead()
	if len(d.queue) > 0 {
		t, d.queue[0], d.queue = d.queue[0], nil, d.queue[1:]
	}
	return t
}

// next is take for a task that is done.
func (d *decoder) next() *task {
	t := d.take()
	if t != nil {
		for range t.checked {
		}
	}
	if err := d.err(); err != nil {
		return failed(err)
	}
	return t
}

func (d *decoder) readAhead() {
	for d.source != nil && len(d.queue) < d.window() && d.err() == nil {
		t := d.source()
		if t == nil {
			d.source = nil
			return
		}
		d.queue = append(d.queue, t)
		if t.err == nil {
			d.start(func() { t.err = d.decode(t) }, func() { close(t.checked) })
		}
	}
}

// sourceOf returns a source of one task for each of blocks.
func sourceOf[B container.FoundBlock | listed](blocks []B, read func(B) *task) func() *task {
	return func() *task {
		if len(blocks) == 0 {
			return nil
		}
		b := blocks[0]
		blocks = blocks[1:]
		return read(b)
	}
}
