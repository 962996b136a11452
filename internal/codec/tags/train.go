package tags

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A Sample is a sample to train on.
type Sample struct {
	Tags  []Tag
	Facts Facts
}

// Train makes the content of priors.bin from blocks of a few hundred games.
func Train(blocks [][]Sample) []byte {
	// The mixers remember the last blocks best, so those must be of all sorts.
	blocks = slices.Clone(blocks)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })

	// A block is coded with a book that has not seen it, or the models would
	// learn to trust the book too far.
	var books [5]book
	for fold := range books {
		var others [][]Sample
		for i, block := range blocks {
			if i%len(books) != fold {
				others = append(others, block)
			}
		}
		books[fold] = buildBook(others)
	}
	p := &Priors{}
	p.train(false, [2]int{17, 16}, blocks, books[:])
	p.train(true, [2]int{14, 14}, blocks, books[:])
	p.book = buildBook(blocks)
	return p.file()
}

// train makes one mode's priors, of the given sizes for heads and tails.
func (p *Priors) train(cheap bool, priorBits [2]int, blocks [][]Sample, books []book) {
	const tableBits = 20
	config := mixConfig(cheap, tableBits)
	trainers := [2]*mix.Trainer{mix.NewTrainer(config, priorBits[0]), mix.NewTrainer(config, priorBits[1])}
	for i, block := range blocks {
		p.book = books[i%len(books)]
		m, c := newCoder(cheap, math.MaxInt32, tableBits, p), coder.NewEncoder()
		for _, g := range block {
			m.AfterMoves(c, m.BeforeMoves(c, g.Tags), g.Tags, &g.Facts)
		}
		for pass, learned := range [2]*mix.Coder{m.heads.mix, m.tails.mix} {
			trainers[pass].Learn(learned)
			p.counters(cheap)[pass] = trainers[pass].Snapshot()
		}
		p.pairing = m.heads.pairing.weights.store()
	}
}
