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

	text   []byte
	starts []int
	err    error
	done   chan struct{}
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

// newTask returns the task of decoding a whole block.
func (d *decoder) newTask(h container.Header, block *container.Block, place container.Place) *task {
	err := d.prepare(h)
	return &task{block: block, place: place, codec: d.codec, games: block.Games, err: err}
}

// next returns the next finished task, or nil at the end.
func (d *decoder) next() *task {
	d.readAhead()
	var t *task
	if len(d.queue) > 0 {
		t, d.queue[0], d.queue = d.queue[0], nil, d.queue[1:]
		<-t.done
	}
	if err := d.err(); err != nil {
		return &task{err: err}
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
		t.done = make(chan struct{})
		d.queue = append(d.queue, t)
		if t.err != nil {
			close(t.done)
			continue
		}
		d.start(func() { t.err = d.decode(t) }, func() { close(t.done) })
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
