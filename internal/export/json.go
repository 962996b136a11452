package export

import (
	"bytes"
	"io"
	"strconv"
	"time"

	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/internal/jsontext"
	"github.com/ccompress/ccompress/internal/query"
)

type jsonWriter struct {
	*table
	w    io.Writer
	keys [][]byte // of the columns, each with its colon
}

func newJSONWriter(w io.Writer, t *table) *jsonWriter {
	j := &jsonWriter{table: t, w: w}
	for _, c := range t.columns {
		j.keys = append(j.keys, append(jsontext.Append(nil, []byte(c.Name)), ':'))
	}
	return j
}

func (j *jsonWriter) NewRows() query.Rows { return &jsonRows{jsonWriter: j, row: row{table: j.table}} }
func (j *jsonWriter) Close() error        { return nil }

type jsonRows struct {
	*jsonWriter
	row  row
	line jsonCell
	text *bytes.Buffer
}

func (j *jsonRows) Add(number int64, g *game.Game) {
	if j.text == nil {
		j.text = newBuffer()
	}
	j.row.number, j.row.Game = number, g
	j.line.bytes = append(j.text.AvailableBuffer(), '{')
	for i := range j.columns {
		if c := &j.columns[i]; c.Name != errorColumn || g.Err != nil {
			j.line.bytes = append(j.line.bytes, j.keys[i]...)
			j.line.column(c, &j.row)
		}
	}
	j.line.end('}')
	j.line.bytes[len(j.line.bytes)-1] = '\n'
	j.text.Write(j.line.bytes)
}

func (j *jsonRows) Flush() error { return flush(j.text, j.w) }

// A jsonCell appends values in JSON, each with a comma after it.
type jsonCell struct{ bytes []byte }

func (j *jsonCell) column(c *Column, r *row) {
	switch {
	case c.kind == tagsKind:
		j.bytes = append(j.bytes, '{')
		c.value(r, j)
		j.end('}')
	case c.kind.isList():
		j.bytes = append(j.bytes, '[')
		c.value(r, j)
		j.end(']')
	default:
		c.value(r, j)
	}
}

// end closes an array or an object.
func (j *jsonCell) end(bracket byte) {
	j.bytes = append(bytes.TrimSuffix(j.bytes, []byte(",")), bracket, ',')
}

func (j *jsonCell) null()             { j.bytes = append(j.bytes, "null,"...) }
func (j *jsonCell) text(value []byte) { j.bytes = append(jsontext.Append(j.bytes, value), ',') }
func (j *jsonCell) word(value []byte) {
	j.bytes = append(append(append(j.bytes, '"'), value...), '"', ',')
}
func (j *jsonCell) integer(value int64) { j.bytes = append(strconv.AppendInt(j.bytes, value, 10), ',') }

func (j *jsonCell) gaps(count int) {
	const nulls = "null,null,null,null,null,null,null,null,"
	for size := count * len("null,"); size > 0; size -= len(nulls) {
		j.bytes = append(j.bytes, nulls[:min(size, len(nulls))]...)
	}
}

func (j *jsonCell) date(value game.Date) {
	j.bytes = append(value.Time().AppendFormat(append(j.bytes, '"'), time.DateOnly), '"', ',')
}

// milliseconds writes seconds.
func (j *jsonCell) milliseconds(value int64) {
	j.bytes = strconv.AppendInt(j.bytes, value/1000, 10)
	if fraction := value % 1000; fraction != 0 {
		j.bytes = append(j.bytes, '.')
		for ; fraction != 0; fraction = fraction % 100 * 10 {
			j.bytes = append(j.bytes, '0'+byte(fraction/100))
		}
	}
	j.bytes = append(j.bytes, ',')
}

func (j *jsonCell) pair(name, value []byte) {
	j.bytes = append(jsontext.Append(j.bytes, name), ':')
	j.text(value)
}
