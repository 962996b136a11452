package archive

import (
	"github.com/ccompress/ccompress/internal/codec/block"
	"github.com/ccompress/ccompress/internal/container"
	"github.com/ccompress/ccompress/internal/game"
)

// encode codes a piece. A block that the codec fails on is stored instead, with
// the failure in the Stats: a fault of ours may cost the user bytes, but no data.
func (w *workers) encode(coding container.Coding, p piece) (blocks []*container.Block, stats Stats, err error) {
	track := w.tracker(len(p.text))
	for len(p.text) > 0 {
		var e encoded
		err := catchPanic(func() (err error) {
			e, err = p.encode(w.ctx, p, track)
			return err
		})
		if err != nil {
			if w.isExternal(err) {
				return nil, stats, err
			}
			e = stored(p.firstBlock())
			e.stats.Fault, e.stats.FaultyBlocks = err, 1
		}
		blocks, p.text = append(blocks, container.NewBlock(e.text, e.starts, coding, e.payload)), p.text[len(e.text):]
		stats.add(e.stats)
	}
	track(1, 1)
	return blocks, stats, nil
}

// firstBlock returns as much of the piece as a block holds.
func (p piece) firstBlock() (text []byte, starts []int) {
	if !p.uncounted {
		return p.text, p.starts
	}
	if starts = game.Starts(p.text); len(starts) > container.MaxBlockGames {
		return p.text[:starts[container.MaxBlockGames]], starts[:container.MaxBlockGames]
	}
	return p.text, starts
}

// stored returns text as a stored block, which is alike in all codecs and
// cannot fail.
func stored(text []byte, starts []int) encoded {
	payload, stats := block.Store(text, starts)
	return encoded{text, starts, payload, Stats{Stats: stats}}
}
