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
	static      staticModel
}

// LoadPriors reads what Train returned, in place. It trusts the file.
func LoadPriors(file string) *Priors {
	a := storedBytes(cheapContexts)
	b := a + storedBytes(allContexts)
	return &Priors{cheap: file[:a], full: file[a:b], static: staticModel(file[b:])}
}
