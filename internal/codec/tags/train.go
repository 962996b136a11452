package tags

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A Sample is a game to train on.
type Sample struct {
	Tags  []Tag
	Facts Facts
}

// Train makes the content of priors.bin from blocks of a few hundred games.
func Train(blocks [][]Sample) []byte {
	// The last blocks influence the mixers most, so those must be of all sorts.
	blocks = slices.Clone(blocks)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })

	// Cross-validation: a block is coded with an index that has not seen it, or
	// the mixers would give the index too much weight.
	var indexes [5]openingIndex
	for fold := range indexes {
		var others [][]Sample
		for i, block := range blocks {
			if i%len(indexes) != fold {
				others = append(others, block)
			}
		}
		indexes[fold] = buildIndex(others)
	}
	p := &Priors{}
	p.train(false, [2]int{17, 16}, blocks, indexes[:])
	p.train(true, [2]int{14, 14}, blocks, indexes[:])
	p.openings = buildIndex(blocks)
	return p.file()
}

// train makes the cheap or the full priors, of the given sizes for the two
// passes.
func (p *Priors) train(cheap bool, priorBits [2]int, blocks [][]Sample, indexes []openingIndex) {
	const tableBits = 20
	config := mixConfig(cheap, tableBits)
	trainers := [2]*mix.Trainer{mix.NewTrainer(config, priorBits[0]), mix.NewTrainer(config, priorBits[1])}
	for i, block := range blocks {
		p.openings = indexes[i%len(indexes)]
		m, c := newCoder(cheap, math.MaxInt32, tableBits, p), coder.NewEncoder()
		for _, g := range block {
			m.AfterMoves(c, m.BeforeMoves(c, g.Tags), g.Tags, &g.Facts)
		}
		for pass, learned := range [2]*mix.Coder{m.before.mix, m.after.mix} {
			trainers[pass].Learn(learned)
			p.counters(cheap)[pass] = trainers[pass].Snapshot()
		}
		p.pairing = m.before.pairing.weights.store()
	}
}
