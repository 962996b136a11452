package block

import (
	"bytes"
	"context"
	_ "embed"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/ccompress/ccompress/internal/codec/comments"
	"github.com/ccompress/ccompress/internal/codec/mix"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/codec/tags"
)

//go:embed priors.bin
var priors string

const priorBits = 14

// A Prior is a file that a model embeds and starts from.
type Prior struct {
	Name string
	Path string // from the module's root, with slashes
	// Make returns the file's content, given sample files of one source each.
	Make func(ctx context.Context, samples [][]byte) ([]byte, error)
}

// Priors lists the priors of all models. None depends on another, but those of
// layout and comments learn from the embedded rankers' view of each move.
func Priors() []Prior {
	return []Prior{
		{"layout", "internal/codec/block/priors.bin", primeLayout},
		{"tags", "internal/codec/tags/priors.bin", primeTags},
		{"comments", "internal/codec/comments/priors.bin", primeComments},
		{"prose", "internal/codec/prose/prior.bin", primeProse},
	}
}

// blocksInTurn takes a block of each sample in turn, up to the given number of
// rounds, so that no source has the last word. The blocks of a large sample are
// spread evenly over it. The sizes take turns too.
func blocksInTurn(samples [][]byte, rounds int, sizes ...int) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		rests := append([][]byte(nil), samples...)
		for round := range rounds {
			size := sizes[round%len(sizes)]
			for i, rest := range rests {
				if len(rest) == 0 {
					continue
				}
				b := NewCutter(size).Cut(rest)
				if len(b.Starts) > 0 && !yield(b) {
					return
				}
				step := len(b.Text)
				if share := len(rest) / (rounds - round); share > 2*size {
					step = len(NewCutter(share).Cut(rest).Text)
				}
				rests[i] = rest[step:]
			}
		}
	}
}

func primeLayout(ctx context.Context, samples [][]byte) ([]byte, error) {
	trainer := mix.NewTrainer(mixConfig, priorBits)
	random := rand.New(rand.NewPCG(1, 1))
	// Priors matter most to small files.
	for b := range blocksInTurn(samples, 48, 100<<10, 4<<10, 12<<10, 40<<10) {
		if len(b.Text) < 16<<10 && random.IntN(3) == 0 {
			b = NewCutter(2 * 16 << 10).Cut(respell(b, randomDialect(random)))
		}
		e := newEncoder(ctx, moves.Net(nil), b)
		e.text.mix = mix.New(mixConfig, trainer.Snapshot())
		if _, err := e.encode(); err != nil {
			return nil, err
		}
		trainer.Learn(e.text.mix)
	}
	return []byte(trainer.Snapshot()), nil
}

func primeTags(ctx context.Context, samples [][]byte) ([]byte, error) {
	var blocks [][]tags.Sample
	for b := range blocksInTurn(samples, 64, 700<<10) {
		e := newEncoder(ctx, moves.Fast(nil), b)
		var games []tags.Sample
		e.text.observeTags = func(g tags.Sample) { games = append(games, g) }
		if _, err := e.encode(); err != nil {
			return nil, err
		}
		blocks = append(blocks, games)
	}
	return tags.Train(blocks), nil
}

func primeComments(ctx context.Context, samples [][]byte) ([]byte, error) {
	trainer := comments.NewTrainer()
	for _, sample := range samples {
		if slow := comments.SlowedDown(sample); slow != nil {
			samples = append(slices.Clip(samples), slow)
		}
	}
	for _, codec := range []moves.Codec{moves.Fast(nil), moves.Net(nil)} {
		if err := showComments(ctx, trainer, codec, samples); err != nil {
			return nil, err
		}
	}
	return trainer.Priors(), nil
}

func primeProse(ctx context.Context, samples [][]byte) ([]byte, error) {
	trainer := comments.NewTrainer()
	if err := showComments(ctx, trainer, moves.Fast(nil), samples); err != nil {
		return nil, err
	}
	return trainer.ProsePrior(), nil
}

func showComments(ctx context.Context, trainer *comments.Trainer, codec moves.Codec, samples [][]byte) error {
	for b := range blocksInTurn(samples, 256, 300<<10) {
		if !bytes.Contains(b.plain, []byte("{")) {
			continue
		}
		e := newEncoder(ctx, codec, b)
		e.text.comments = trainer.NewCoder(e.text.prose, e.text.sideline, codec.Cheap())
		if _, err := e.encode(); err != nil {
			return err
		}
	}
	return nil
}
