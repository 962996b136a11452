package policy

import (
	_ "embed"
	"sync"
)

//go:embed embedded.model
var format1 []byte

// Format1 returns the model that ships with format 1, which never changes.
// Nothing in this package uses it: callers pass the weights that they want.
var Format1 = sync.OnceValue(func() *Model {
	m, err := Decode(format1)
	if err != nil {
		panic("policy: format 1's model does not fit the code: " + err.Error())
	}
	return m
})
