package export

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/ascii"
	"github.com/ccompress/ccompress/internal/game"
)

// A row is the game that one thread is writing, with room to work in.
type row struct {
	*table
	*game.Game
	number int64

	name, value []byte
	names       map[string]struct{} // of the tags written so far, in a game of very many
}

// A table is what all rows have in common.
type table struct {
	columns []Column
	charset game.Charset
	own     []Column // those that take their tag out of the column "tags"
}

func (r *row) writeNumber(to cell) { to.integer(r.number) }

func (r *row) writeResult(to cell) {
	if r.value = append(r.value[:0], r.Outcome()...); len(r.value) == 0 {
		to.null()
	} else {
		to.word(r.value)
	}
}

// writeTag writes a tag's raw value, if it is of the kind.
func (r *row) writeTag(raw []byte, k kind, to cell) bool {
	switch {
	case raw == nil:
		return false
	case k == integerKind:
		n, err := strconv.ParseInt(string(raw), 10, 32)
		if err != nil {
			return false
		}
		to.integer(n)
	case k == dateKind:
		date, ok := game.ParseDate(string(raw))
		if !ok || date.Day == 0 || date.Year == 0 {
			return false
		}
		to.date(date)
	default:
		r.value = r.charset.AppendValue(r.value[:0], raw)
		to.text(r.value)
	}
	return true
}

// fewTags is the most that are quicker to compare with each other than to hash.
const fewTags = 32

// writeOtherTags writes the first tag of each name, unless another column has its value.
func (r *row) writeOtherTags(to cell) {
	clear(r.names)
	for i, tag := range r.Tags {
		// isInColumn looks through the tags, so among many it must not see each repeat.
		if many := len(r.Tags) > fewTags; many && r.isRepeated(i) || r.isInColumn(tag) || !many && r.isRepeated(i) {
			continue
		}
		r.name = r.charset.AppendValue(r.name[:0], tag.Name)
		r.value = r.charset.AppendValue(r.value[:0], tag.Value)
		to.pair(r.name, r.value)
	}
}

func (r *row) isInColumn(tag game.Tag) bool {
	for i := range r.own {
		c := &r.own[i]
		switch {
		case len(c.tag) != len(tag.Name) || !bytes.EqualFold([]byte(c.tag), tag.Name):
		case c.need.Outcome:
			return string(tag.Value) == r.Outcome()
		default:
			return bytes.Equal(tag.Value, r.Tag(c.tag)) && (c.kind == textKind || r.writeTag(tag.Value, c.kind, discard{}))
		}
	}
	return false
}

// isRepeated reports whether an earlier tag has the name of tag i. A map with a
// key twice is an error in DuckDB and Spark.
func (r *row) isRepeated(i int) bool {
	name := r.Tags[i].Name
	if len(r.Tags) <= fewTags && ascii.Valid(name) {
		return slices.ContainsFunc(r.Tags[:i], func(tag game.Tag) bool { return bytes.Equal(tag.Name, name) })
	}
	if r.names == nil {
		r.names = map[string]struct{}{}
	}
	before := len(r.names)
	r.names[r.charset.Value(name)] = struct{}{}
	return len(r.names) == before
}

// discard is a cell that keeps nothing.
type discard struct{ cell }

func (discard) integer(int64)  {}
func (discard) date(game.Date) {}

func (r *row) writeFEN(to cell) {
	if r.Start == board.Start() {
		to.null()
	} else {
		to.word([]byte(r.Start.FEN()))
	}
}

func (r *row) writeSAN(to cell) {
	position := r.Start
	for _, m := range r.Moves {
		r.value = position.PlaySAN(r.value[:0], m)
		to.word(r.value)
	}
}

func (r *row) writeUCI(to cell) {
	chess960 := r.IsChess960()
	for _, m := range r.Moves {
		r.value = m.AppendUCI(r.value[:0], chess960)
		to.word(r.value)
	}
}

func (r *row) writeClocks(to cell) {
	written := 0
	for i, clock := range r.Clocks {
		if clock != game.NoClock {
			if i > written {
				to.gaps(i - written)
			}
			to.milliseconds(clock)
			written = i + 1
		}
	}
	to.gaps(len(r.Moves) - written)
}

func evalsOfKind(k game.EvalKind) func(*row, cell) {
	return func(r *row, to cell) {
		written := 0
		for i, eval := range r.Evals {
			if eval.Kind == k {
				if i > written {
					to.gaps(i - written)
				}
				to.integer(int64(eval.Value))
				written = i + 1
			}
		}
		to.gaps(len(r.Moves) - written)
	}
}

func (r *row) writeError(to cell) {
	if r.Err == nil {
		to.null()
	} else {
		to.text([]byte(r.Err.Error()))
	}
}
