package tags

import (
	_ "embed"
	"encoding/binary"
)

// embeddedPriors is what Train returned.
//
//go:embed priors.bin
var embeddedPriors string

// priors is what is known before a block. Its file is its sections in order,
// each after its length in 4 bytes.
type priors struct {
	full, cheap [2]string // counters, for heads and for tails
	pairing     string    // weights of 2 bytes
	book        book
}

const (
	headPriors = iota
	tailPriors
)

func (p *priors) sections() []*string {
	b := &p.book
	return []*string{&p.full[0], &p.full[1], &p.cheap[0], &p.cheap[1], &p.pairing, &b.topics, &b.slots, &b.offsets, &b.texts}
}

func readPriors(file string) *priors {
	p := &priors{}
	for _, section := range p.sections() {
		end := 4 + uint32At(file, 0)
		*section, file = file[4:end], file[end:]
	}
	return p
}

func (p *priors) file() (file []byte) {
	for _, section := range p.sections() {
		file = append(binary.LittleEndian.AppendUint32(file, uint32(len(*section))), *section...)
	}
	return file
}

func (p *priors) counters(cheap bool) *[2]string {
	if cheap {
		return &p.cheap
	}
	return &p.full
}

// storedShift fits a pairing weight into 2 bytes.
const storedShift = 4

func loadWeights(stored string) *weights {
	w := &weights{}
	for i := range len(stored) / 2 {
		*w.at(i) = int32(int16(uint16At(stored, 2*i))) << storedShift
	}
	return w
}

func (w *weights) store() string {
	var stored []byte
	for i := range len(w) * features * featureValues {
		stored = binary.LittleEndian.AppendUint16(stored, uint16(*w.at(i)>>storedShift))
	}
	return string(stored)
}

func (w *weights) at(i int) *int32 {
	return &w[i/featureValues/features][i/featureValues%features][i%featureValues]
}
