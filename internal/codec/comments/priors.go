package comments

import (
	_ "embed"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

//go:embed priors.bin
var format1File string

var format1Priors = LoadPriors(format1File)

// Format1Priors returns the embedded priors of format 1.
func Format1Priors() *Priors { return format1Priors }

// Priors are what a Coder knows before it sees a block. They never change, and
// Coders may share them.
type Priors struct {
	full  func() *priors
	cheap func() *priors // without the nets, which take longest to load
}

// LoadPriors reads what Trainer.Priors returned, when a Coder first needs it.
// It trusts the file, which holds the weights of the nets and of the softmax
// regressions as 16-bit numbers, then the cheap and the full priors for mix.
func LoadPriors(file string) *Priors {
	const netBytes = 2 * width * (clockRows + evalRows + int(clockFamilies+evalFamilies)*familyNodes)
	return &Priors{
		full:  sync.OnceValue(func() *priors { return blankPriors().load(file) }),
		cheap: sync.OnceValue(func() *priors { return choosersOnly().load(file[netBytes:]) }),
	}
}

// priors holds what a Coder starts from.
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

func (p *priors) load(data string) *priors {
	p.weights(func(weights []int32, shift int) {
		for i := range weights {
			weights[i] = (int32(data[2*i]) | int32(int8(data[2*i+1]))<<8) << shift
		}
		data = data[2*len(weights):]
	})
	p.cheap, p.full = data[:2<<cheapPriorBits], data[2<<cheapPriorBits:]
	return p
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
