package prose

import _ "embed"

//go:embed prior.bin
var format1File string

// Format1Priors returns the embedded priors of format 1.
func Format1Priors() *Priors { return LoadPriors(format1File) }

// Priors are what a Coder knows before it sees a block. They never change, and
// Coders may share them. The zero value knows nothing.
type Priors struct {
	cheap, full string // the initial weights of the two mixers
	static      prior
}

// LoadPriors reads what Train returned, in place. It trusts the file.
func LoadPriors(file string) *Priors {
	a := storedBytes(cheapContexts)
	b := a + storedBytes(allContexts)
	return &Priors{cheap: file[:a], full: file[a:b], static: prior(file[b:])}
}

// A prior is a fixed logistic model of chess annotation, read in place. It is
// a hash table of 16-bit entries: a weight (7 bits) above a check (9). The
// logit of a decision is the sum of the weights of its contexts.
type prior string

const (
	checkMask  = 1<<9 - 1
	weightStep = 14 // in the unit of logits
)

// entry returns the index and check of a context's node, among so many lines.
func entry(hash uint64, node uint32, lines int) (index int, check uint16) {
	line := hash >> 32 * uint64(lines) >> 32
	return int(line*16 + (hash>>28^uint64(node))&15), uint16(hash>>19) & checkMask
}

// logit also returns how many of the contexts the prior knows.
func (p prior) logit(h *contexts, node uint32) (logit, known int32) {
	for _, hash := range h[1:] {
		i, check := entry(hash, node, len(p)/32)
		e := uint16(p[2*i]) | uint16(p[2*i+1])<<8
		hit := int32(e&checkMask^check-1) >> 15 // 1 if the checks agree
		logit += hit * int32(int16(e)>>9)
		known += hit
	}
	return logit * weightStep, known
}
