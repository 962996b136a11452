package turbo

import (
	"slices"

	"github.com/ccompress/ccompress/internal/game"
)

// A tagReader decodes each of a block's columns when it is first needed.
type tagReader struct {
	columns  [maxColumns]storedColumn
	count    int
	openings [256][]byte // by slot: [Name "
	sets     []cellSet
	fenSlots slotSet
	games    int
	sizeLeft int // of the text, for the names and values that are not yet decoded
	unpacker *unpacker

	coder columnCoder
	used  []int32
}

type storedColumn struct {
	column
	pack           pack
	coded          []byte
	begun, decoded bool
}

// open reads the columns' descriptions.
func (r *tagReader) open(in *cursor, size, games int, u *unpacker) {
	r.count, r.sizeLeft, r.games, r.unpacker = in.number(maxColumns), size, games, u
	in.bad = in.bad || r.count == 0
	for i := range r.count {
		c := &r.columns[i]
		name := in.section()
		if c.name != string(name) || len(r.openings[i<<2]) == 0 {
			c.name = string(name)
			for side, prefix := range sidePrefixes {
				r.openings[i<<2|side] = append(make([]byte, 0, shortString), "["+prefix+c.name+` "`...)
			}
		}
		c.key, c.base, c.flags = in.number(r.count-1), in.number(r.count-1), in.number(allFlags)
		c.pack, c.coded, c.begun, c.decoded = in.pack(), in.section(), false, false
	}
	r.fenSlots = r.slotsWhere(func(name string) bool { return name == "FEN" })
}

func (r *tagReader) name(s slot) []byte {
	opening := r.openings[s]
	return opening[1 : len(opening)-2 : len(opening)-2]
}

// column returns a decoded column.
func (r *tagReader) column(i int) (*column, error) {
	if c := &r.columns[i]; c.decoded {
		return &c.column, nil
	}
	return r.decode(i)
}

func (r *tagReader) decode(i int) (_ *column, err error) {
	c := &r.columns[i]
	if c.begun { // it failed before, or needs itself
		return nil, damaged("a column of tags")
	}
	c.begun = true
	var needs [3]*column
	for j, other := range [3]int{0, c.key, c.base} {
		if other != 0 || j == 0 && i != 0 {
			if needs[j], err = r.column(other); err != nil {
				return nil, err
			}
		}
	}
	if err := r.unpacker.unpack(&c.strings, c.pack); err != nil {
		return nil, err
	}
	if c.strings.len() > 2*r.games {
		return nil, damaged("a column of tags")
	}
	c.strings.text = slices.Grow(c.strings.text, shortString)
	c.findPlaces()
	c.clearCells(r.games)
	stream, ok := r.coder.ReadTables(c.coded, columnContexts)
	if ok && i == 0 {
		r.sets, ok = readSchemas(r.sets[:0], &c.strings, r.count)
	}
	if ok = ok && (c.base == 0 || needs[2].flags&hasPatterns != 0); ok {
		r.used = usedCells(r.used[:0], i, &r.columns[0].column, r.sets)
		r.coder.Start(stream)
		ok = r.coder.code(&c.column, needs[1], needs[2], r.used) && r.coder.Done()
	}
	if !ok || i != 0 && !r.takeSize(&c.column) {
		return nil, damaged("a column of tags")
	}
	c.decoded = true
	return &c.column, nil
}

// takeSize reports whether the block's text has room for the cells of r.used.
// Without it, every game of a hostile block could have a tag as long as the whole.
func (r *tagReader) takeSize(c *column) bool {
	var size int64
	for _, cell := range r.used {
		size += int64(len(c.name) + len(c.strings.at(int(c.cells[cell]))))
	}
	r.sizeLeft = int(max(int64(r.sizeLeft)-size, -1))
	return r.sizeLeft >= 0
}

// schema returns a game's slots, and how its tags' lines end.
func (r *tagReader) schema(game int) (slots []byte, lineEnd string, err error) {
	schemas, err := r.column(0)
	if err != nil {
		return nil, "", err
	}
	schema := schemas.strings.at(int(schemas.cells[2*game]))
	if len(schema) == 0 {
		return nil, "", nil
	}
	return schema[1:], lineEnds[schema[0]], nil
}

// appendText appends the lines of a game's tags.
func (r *tagReader) appendText(dst []byte, game int) ([]byte, error) {
	slots, lineEnd, err := r.schema(game)
	for _, b := range slots {
		s := slot(b)
		c := &r.columns[s.column()]
		if !c.decoded {
			if _, err := r.decode(s.column()); err != nil {
				return dst, err
			}
		}
		dst = c.appendValue(appendShort(dst, r.openings[s]), s.cell(game))
		if dst = append(dst, '"', ']', lineEnd[0]); len(lineEnd) > 1 {
			dst = append(dst, lineEnd[1])
		}
	}
	return dst, err
}

// appendTags appends those of a game's slots that are wanted. Values with
// numbers are written to the end of *room.
func (r *tagReader) appendTags(dst []game.Tag, room *[]byte, i int, slots []byte, wanted *slotSet) ([]game.Tag, error) {
	for _, b := range slots {
		s := slot(b)
		if !wanted[s] {
			continue
		}
		c, err := r.column(s.column())
		if err != nil {
			return dst, err
		}
		value := c.strings.at(int(c.cells[s.cell(i)]))
		if c.flags&hasPatterns != 0 {
			start := len(*room)
			*room = c.appendValue(*room, s.cell(i))
			value = (*room)[start:len(*room):len(*room)]
		}
		if value == nil {
			value = []byte{} // nil stands for a missing tag
		}
		dst = append(dst, game.Tag{Name: r.name(s), Value: value})
	}
	return dst, nil
}

// A slotSet says of each slot whether it is in the set.
type slotSet [256]bool

// slotsWhere returns the slots whose tags' names pass a test.
func (r *tagReader) slotsWhere(test func(name string) bool) (set slotSet) {
	for i := 1; i < r.count; i++ {
		for side, prefix := range sidePrefixes {
			set[i<<2|side] = test(prefix + r.columns[i].name)
		}
	}
	return set
}
