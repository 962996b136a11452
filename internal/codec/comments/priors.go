package comments

import (
	_ "embed"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// embedded is what a Trainer made from sample files: the weights of the nets
// and choosers as 16-bit numbers, then the priors of the two mix models.
//
//go:embed priors.bin
var embedded string

// priors holds what a Model starts from.
type priors struct {
	clock, eval   netWeights
	lines, arrows []int32
	cheap, full   string
}

type netWeights struct {
	rows  []packed
	nodes []vector
}

// visit shows each row and then each node to a function, which may change them.
func (w netWeights) visit(f func(*vector)) {
	var row vector
	for i := range w.rows {
		row = w.rows[i].unpack()
		f(&row)
		w.rows[i] = row.pack()
	}
	for i := range w.nodes {
		f(&w.nodes[i])
	}
}

var embeddedPriors = sync.OnceValue(func() *priors { return loadPriors(embedded) })

// cheapPriors leaves out the nets, which take longest to load.
var cheapPriors = sync.OnceValue(func() *priors {
	const netBytes = 2 * width * (clockRows + evalRows + int(clockFamilies+evalFamilies)*familyNodes)
	p := choosersOnly()
	p.load(embedded[netBytes:])
	return p
})

const (
	cheapPriorBits = 14
	fullPriorBits  = 15
)

func mixConfig(cheap bool) mix.Config {
	if cheap {
		return mix.Config{Kinds: int(kinds), Contexts: 11, TableBits: 16, Cheap: true}
	}
	return mix.Config{Kinds: int(kinds), Contexts: 11, TableBits: 20}
}

func blankPriors() *priors {
	p := choosersOnly()
	p.clock = netWeights{make([]packed, clockRows), make([]vector, clockFamilies*familyNodes)}
	p.eval = netWeights{make([]packed, evalRows), make([]vector, evalFamilies*familyNodes)}
	return p
}

func choosersOnly() *priors {
	return &priors{lines: make([]int32, chooserWeights), arrows: make([]int32, arrowWeights)}
}

// weights visits all weights in the order they are stored, with the number of
// low bits that storing drops.
func (p *priors) weights(visit func(weights []int32, shift int)) {
	for _, w := range []netWeights{p.clock, p.eval} {
		w.visit(func(v *vector) { visit(v[:], 5) })
	}
	visit(p.lines, 6)
	visit(p.arrows, 6)
}

func loadPriors(data string) *priors {
	p := blankPriors()
	p.load(data)
	return p
}

func (p *priors) load(data string) {
	p.weights(func(weights []int32, shift int) {
		for i := range weights {
			weights[i] = (int32(data[2*i]) | int32(int8(data[2*i+1]))<<8) << shift
		}
		data = data[2*len(weights):]
	})
	p.cheap, p.full = data[:2<<cheapPriorBits], data[2<<cheapPriorBits:]
}

func (p *priors) marshal() []byte {
	var data []byte
	p.weights(func(weights []int32, shift int) {
		for _, w := range weights {
			data = binary.LittleEndian.AppendUint16(data, uint16(max(-1<<15, min((w+1<<shift/2)>>shift, 1<<15-1))))
		}
	})
	return append(append(data, p.cheap...), p.full...)
}

// frozen returns a net that shares the weights and does not learn.
func (w netWeights) frozen() net { return net{rows: w.rows, nodes: w.nodes} }

// learning returns a net with its own copy of the weights.
func (w netWeights) learning() net {
	return net{rows: slices.Clone(w.rows), nodes: slices.Clone(w.nodes), rowRate: 130, nodeRate: 60}
}
