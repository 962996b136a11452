package turbo

import "strings"

// A schema lists a game's tags. The schemas are the strings of column 0: a
// byte that picks one of lineEnds, and then for each tag four times its
// column plus its side. A game whose tags are not in columns has an empty one.

// maxColumns counts column 0 too.
const maxColumns = 64

// sidePrefixes are what each side puts before a column's name.
var sidePrefixes = [3]string{"", "White", "Black"}

// A slot is a tag of a schema.
type slot uint8

func (s slot) column() int { return int(s >> 2) }
func (s slot) side() int   { return int(s & 3) }

// cell returns the slot's cell for a game.
func (s slot) cell(game int) int { return 2*game + int(s>>1&1) }

// splitName returns the column's name and the side for a tag's name.
func splitName(name string) (column string, side int) {
	for side = len(sidePrefixes) - 1; !strings.HasPrefix(name, sidePrefixes[side]); side-- {
	}
	return name[len(sidePrefixes[side]):], side
}

// A cellSet holds the cells that a game uses: for each of the two, a bit for each column.
type cellSet [2]uint64

// add adds a slot's cell, and reports whether it was free.
func (c *cellSet) add(s slot) bool {
	set, bit := &c[s.cell(0)], uint64(1)<<s.column()
	free := *set&bit == 0
	*set |= bit
	return free
}

// usedCells appends the cells of a column that are in use, given each game's
// schema in schemas and each schema's cells in sets.
func usedCells(dst []int32, column int, schemas *column, sets []cellSet) []int32 {
	for cell := 0; cell < len(schemas.cells); cell += 2 {
		if column == 0 {
			dst = append(dst, int32(cell))
			continue
		}
		for side, set := range &sets[schemas.cells[cell]] {
			if set>>column&1 != 0 {
				dst = append(dst, int32(cell+side))
			}
		}
	}
	return dst
}

// readSchemas returns the cells of each schema, and reports whether all are
// valid for so many columns.
func readSchemas(sets []cellSet, schemas *list, columns int) (_ []cellSet, ok bool) {
	for i := range schemas.len() {
		var set cellSet
		for j, b := range schemas.at(i) {
			s := slot(b)
			if j == 0 && b >= plainLineEnds || j > 0 && (s.column() == 0 || s.column() >= columns || s.side() >= len(sidePrefixes) || !set.add(s)) {
				return nil, false
			}
		}
		sets = append(sets, set)
	}
	return sets, true
}
