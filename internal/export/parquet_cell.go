package export

import (
	"github.com/parquet-go/parquet-go"

	"github.com/ccompress/ccompress/internal/game"
)

// A parquetCell shreds one column into values with repetition and definition
// levels, as Dremel does.
type parquetCell struct {
	column *Column
	row    row
	leaves []*parquet.ColumnWriter // two for a map: keys and values
	values [2][]parquet.Value      // not yet written to them
	texts  []byte                  // what the values point to

	defined    int // the definition level of a value that is there
	repetition int // 0 for a row's first value, then 1
}

// newParquetCell takes its leaves from the front of those given.
func newParquetCell(t *table, c *Column, leaves []*parquet.ColumnWriter) *parquetCell {
	p := &parquetCell{column: c, row: row{table: t}, leaves: leaves[:1], defined: 1}
	switch c.kind {
	case tagsKind:
		p.leaves = leaves[:2]
	case integerListKind, secondsListKind: // the element is optional too
		p.defined = 2
	}
	return p
}

func (p *parquetCell) write(games []numbered) error {
	const inCache = 1024 // values
	for i, g := range games {
		p.row.number, p.row.Game, p.repetition = g.number, g.game, 0
		if p.column.value(&p.row, p); p.repetition == 0 { // an empty list or map
			for leaf := range p.leaves {
				p.values[leaf] = append(p.values[leaf], parquet.NullValue())
			}
		}
		if len(p.values[0]) < inCache && i < len(games)-1 {
			continue
		}
		for i, leaf := range p.leaves {
			if _, err := leaf.WriteRowValues(p.values[i]); err != nil {
				return err
			}
			p.values[i] = p.values[i][:0]
		}
		p.texts = p.texts[:0]
	}
	return nil
}

func (p *parquetCell) add(v parquet.Value, definition int) {
	p.values[0] = append(p.values[0], v.Level(p.repetition, definition, 0))
	p.repetition = 1
}

func (p *parquetCell) keep(text []byte) parquet.Value {
	p.texts = append(p.texts, text...)
	return parquet.ByteArrayValue(p.texts[len(p.texts)-len(text):])
}

func (p *parquetCell) null()             { p.add(parquet.NullValue(), p.defined-1) }
func (p *parquetCell) text(value []byte) { p.add(p.keep(value), p.defined) }
func (p *parquetCell) word(value []byte) { p.add(p.keep(value), p.defined) }

func (p *parquetCell) integer(value int64) {
	if p.column.kind == integerKind && p.column.tag == "" {
		p.add(parquet.Int64Value(value), p.defined)
	} else {
		p.add(parquet.Int32Value(int32(value)), p.defined)
	}
}

func (p *parquetCell) date(value game.Date) {
	const secondsPerDay = 24 * 60 * 60
	p.add(parquet.Int32Value(int32(value.Time().Unix()/secondsPerDay)), p.defined)
}

func (p *parquetCell) milliseconds(value int64) {
	p.add(parquet.DoubleValue(float64(value)/1000), p.defined)
}

func (p *parquetCell) pair(name, value []byte) {
	p.values[1] = append(p.values[1], p.keep(value).Level(p.repetition, p.defined, 0))
	p.text(name)
}
