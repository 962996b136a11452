package policy

import (
	_ "embed"
	"sync"
)

var (
	//go:embed format1.model
	format1 []byte
	//go:embed format2.model
	format2 []byte
)

// Format1 and Format2 return the models that ship with those formats, which
// never change. A model's pages are not touched until it is asked for. Nothing
// in this package uses them: callers pass the weights that they want.
var (
	Format1 = sync.OnceValue(func() *Model { return mustDecode(format1) })
	Format2 = sync.OnceValue(func() *Model { return mustDecode(format2) })
)

func mustDecode(data []byte) *Model {
	m, err := Decode(data)
	if err != nil {
		panic("policy: an embedded model does not fit the code: " + err.Error())
	}
	return m
}
