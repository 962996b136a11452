package export

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/ccompress/ccompress/internal/game"
)

// A parquetCell shreds one column into values with repetition and definition
// levels, as Dremel does.
type parquetCell struct {
	column *Column
	row    row
	values [2][]parquet.Value // not yet written; a map has keys and values
	texts  []byte             // what the values point to

	defined    int // the definition level of a value that is there
	repetition int // 0 for a row's first value, then 1

	// Making a Value takes longer than all else that is done with it, so a list
	// keeps those of its later elements by a hash of what they hold.
	gap   parquet.Value
	cache *[1 << cacheBits]cachedValue
}

const cacheBits = 12

// A cachedValue is never replaced, as the Value of a word points into its key.
type cachedValue struct {
	key   [8]byte // little-endian, and not 0
	value parquet.Value
}

func newParquetCell(t *table, c *Column) *parquetCell {
	p := &parquetCell{column: c, row: row{table: t}, defined: 1}
	if c.kind == integerListKind || c.kind == secondsListKind { // the element is optional too
		p.defined = 2
	}
	if c.kind.isList() {
		p.gap, p.cache = parquet.NullValue().Level(1, p.defined-1, 0), new([1 << cacheBits]cachedValue)
	}
	return p
}

func (p *parquetCell) addRow(number int64, g *game.Game) {
	p.row.number, p.row.Game, p.repetition = number, g, 0
	if p.column.value(&p.row, p); p.repetition == 0 { // an empty list or map
		for leaf := range p.column.leaves() {
			p.values[leaf] = append(p.values[leaf], parquet.NullValue())
		}
	}
}

// leaves returns how many of Parquet's columns hold c.
func (c *Column) leaves() int {
	if c.kind == tagsKind {
		return 2
	}
	return 1
}

// writeTo writes the rows that were added.
func (p *parquetCell) writeTo(leaves []*parquet.ColumnWriter) error {
	for i, leaf := range leaves {
		if _, err := leaf.WriteRowValues(p.values[i]); err != nil {
			return err
		}
		p.values[i] = p.values[i][:0]
	}
	p.texts = p.texts[:0]
	return nil
}

func (p *parquetCell) add(v parquet.Value, definition int) {
	p.values[0] = append(p.values[0], v.Level(p.repetition, definition, 0))
	p.repetition = 1
}

// addCached is add for a value that is made from its key.
func (p *parquetCell) addCached(key uint64, value func(key []byte) parquet.Value) {
	if p.repetition > 0 {
		c := &p.cache[key*0x9e3779b97f4a7c15>>(64-cacheBits)]
		if c.key == [8]byte{} {
			binary.LittleEndian.PutUint64(c.key[:], key)
			c.value = value(c.key[:]).Level(1, p.defined, 0)
		}
		if binary.LittleEndian.Uint64(c.key[:]) == key {
			p.extend(1)[0] = c.value
			return
		}
	}
	p.texts = binary.LittleEndian.AppendUint64(p.texts, key)
	p.add(value(p.texts[len(p.texts)-8:]), p.defined)
}

// extend returns room for more values. Unlike append, it copies none twice.
func (p *parquetCell) extend(count int) []parquet.Value {
	n := len(p.values[0])
	if n+count > cap(p.values[0]) {
		p.values[0] = slices.Grow(p.values[0], count)
	}
	p.values[0] = p.values[0][:n+count]
	return p.values[0][n:]
}

func (p *parquetCell) keep(text []byte) parquet.Value {
	p.texts = append(p.texts, text...)
	return parquet.ByteArrayValue(p.texts[len(p.texts)-len(text):])
}

func (p *parquetCell) null()             { p.add(parquet.NullValue(), p.defined-1) }
func (p *parquetCell) text(value []byte) { p.add(p.keep(value), p.defined) }

func (p *parquetCell) gaps(count int) {
	if p.repetition == 0 && count > 0 {
		p.null()
		count--
	}
	values := p.extend(count)
	for i := range values {
		values[i] = p.gap
	}
}

func (p *parquetCell) word(value []byte) {
	if len(value) == 0 || len(value) > 8 {
		p.text(value)
		return
	}
	var key uint64
	for _, c := range slices.Backward(value) {
		key = key<<8 | uint64(c)
	}
	p.addCached(key, func(key []byte) parquet.Value { return parquet.ByteArrayValue(key[:len(value)]) })
}

func (p *parquetCell) integer(value int64) {
	if p.column.kind == integerKind && p.column.tag == "" {
		p.add(parquet.Int64Value(value), p.defined)
	} else {
		p.addCached(uint64(value)<<1|1, func([]byte) parquet.Value { return parquet.Int32Value(int32(value)) })
	}
}

func (p *parquetCell) date(value game.Date) {
	const secondsPerDay = 24 * 60 * 60
	p.add(parquet.Int32Value(int32(value.Time().Unix()/secondsPerDay)), p.defined)
}

func (p *parquetCell) milliseconds(value int64) {
	p.addCached(uint64(value)<<1|1, func([]byte) parquet.Value { return parquet.DoubleValue(float64(value) / 1000) })
}

func (p *parquetCell) pair(name, value []byte) {
	p.values[1] = append(p.values[1], p.keep(value).Level(p.repetition, p.defined, 0))
	p.text(name)
}
