package policy

import (
	_ "embed"
	"sync"
)

//go:embed embedded.model
var embedded []byte

// Embedded returns the model that ships with the program.
var Embedded = sync.OnceValue(func() *Model {
	m, err := Decode(embedded)
	if err != nil {
		panic("policy: the embedded model does not fit the code: " + err.Error())
	}
	return m
})
