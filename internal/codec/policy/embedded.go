package policy

import (
	_ "embed"
	"sync"
)

//go:embed embedded.model
var embedded []byte

// Format1 returns the model that ships with format 1.
var Format1 = sync.OnceValue(func() *Model {
	m, err := Decode(embedded)
	if err != nil {
		panic("policy: the embedded model does not fit the code: " + err.Error())
	}
	return m
})

// Embedded is the old name of Format1.
var Embedded = Format1
