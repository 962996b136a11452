package export

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/internal/query"
)

// A Format is a kind of file, named as its suffix is.
type Format string

// The formats.
const (
	JSONLines Format = "jsonl"
	CSV       Format = "csv"
	Parquet   Format = "parquet"
)

// A Writer writes the matches of a search. Threads fill Rows side by side, and
// one goroutine then writes them in order.
type Writer interface {
	// Need returns what it looks at in a game.
	Need() game.Need
	NewRows() query.Rows
	// Close follows the last Flush. It leaves the underlying writer open.
	Close() error
}

// NewWriter returns a Writer of a table with the given columns, or with the
// format's default ones.
func NewWriter(w io.Writer, format Format, columns []Column, charset game.Charset, threads int) Writer {
	t := &table{columns: columns, charset: charset}
	if format == JSONLines {
		if columns == nil {
			t.columns, _ = AppendColumns(nil, jsonColumns)
		}
		return newJSONWriter(w, t)
	}
	if columns == nil {
		t.columns = known
	}
	t.own = slices.DeleteFunc(slices.Clone(t.columns), func(c Column) bool { return c.tag == "" })
	if format == CSV {
		return &csvWriter{table: t, w: w}
	}
	return newParquetWriter(w, t, threads)
}

// Need implements [Writer].
func (t *table) Need() (need game.Need) {
	for _, c := range t.columns {
		need = need.And(c.need)
	}
	return need
}

// buffers holds the text of Rows that were flushed, for later ones to reuse.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func newBuffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

func flush(buffer *bytes.Buffer, w io.Writer) error {
	if _, err := buffer.WriteTo(w); err != nil {
		return err // an abandoned write may still be reading the buffer
	}
	buffers.Put(buffer)
	return nil
}
