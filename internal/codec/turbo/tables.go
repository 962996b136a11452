package turbo

import (
	_ "embed"
	"sync"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/turbo/rans"
)

// storedTables is contextMap and then moveTables. internal/cmd/turbotables makes it.
//
//go:embed moves.bin
var storedTables string

// Contexts with like statistics share a table, so that all stay in the
// processor's cache. Those of a move's second symbol come first.
var (
	contextMap [targetContexts + pieceContexts]uint8
	moveTables [256]rans.Table
)

func targetTable(context uint) *rans.Table { return &moveTables[contextMap[context]] }
func pieceTable(context uint) *rans.Table  { return &moveTables[contextMap[targetContexts+context]] }

var standardStart position

// fillTables must run before any coding. A process that does none is spared it.
var fillTables = sync.OnceFunc(func() {
	fillReach()
	fillClasses()
	fillChoices()
	fillSetsFor()
	fillNthInByte()
	fillSANForms()
	fillNumberTexts()
	start := board.Start()
	standardStart.setUp(&start)

	data := []byte(storedTables[copy(contextMap[:], storedTables):])
	for i := range moveTables {
		data, _ = moveTables[i].Read(data) // a test checks the file
	}
})
