// Package export writes the games that a search finds: as PGN, as numbers, or as
// a table in JSON Lines, CSV or Parquet. In a table, a [Column] takes its value
// from a game and gives it to a cell, which each format implements.
package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccompress/ccompress/internal/game"
)

// A kind is the type of a column.
type kind uint8

const (
	textKind kind = iota
	integerKind
	dateKind
	tagsKind // a map from text to text
	textListKind
	integerListKind
	secondsListKind
)

func (k kind) isList() bool { return k >= textListKind }

// A Column is a field of the rows.
type Column struct {
	Name  string
	kind  kind
	need  game.Need
	value func(r *row, to cell)
	tag   string // the tag that it holds, if any
}

// A cell takes a column's value for one row: one call, or for a list one call an
// element, or for tags one call of pair a tag. It copies what it keeps.
type cell interface {
	null()
	gaps(count int) // so many nulls in a list
	text(value []byte)
	word(value []byte) // text in printable ASCII, without quotes or backslashes
	integer(value int64)
	date(value game.Date)
	milliseconds(value int64)
	pair(name, value []byte)
}

var (
	mainLine   = game.Need{Parts: game.MainLine}
	everything = game.Need{Parts: game.Everything}
)

// known are the columns that have a name of their own, in the order of CSV and Parquet.
var known = []Column{
	{Name: "number", kind: integerKind, value: (*row).writeNumber},
	tagColumn("Event", textKind),
	tagColumn("Site", textKind),
	tagColumn("Date", dateKind),
	tagColumn("Round", textKind),
	tagColumn("White", textKind),
	tagColumn("Black", textKind),
	{Name: "result", need: game.Need{Outcome: true}, value: (*row).writeResult, tag: "Result"},
	tagColumn("WhiteElo", integerKind),
	tagColumn("BlackElo", integerKind),
	tagColumn("WhiteRatingDiff", integerKind),
	tagColumn("BlackRatingDiff", integerKind),
	tagColumn("WhiteTitle", textKind),
	tagColumn("BlackTitle", textKind),
	tagColumn("UTCDate", dateKind),
	tagColumn("UTCTime", textKind),
	tagColumn("TimeControl", textKind),
	tagColumn("ECO", textKind),
	tagColumn("Opening", textKind),
	tagColumn("Termination", textKind),
	{Name: "tags", kind: tagsKind, need: game.Need{AllTags: true}, value: (*row).writeOtherTags},
	{Name: "fen", need: mainLine, value: (*row).writeFEN},
	{Name: "moves", kind: textListKind, need: mainLine, value: (*row).writeSAN},
	{Name: "uci", kind: textListKind, need: game.Need{Parts: game.MainLine, Tags: []string{"Variant"}}, value: (*row).writeUCI},
	{Name: "clocks", kind: secondsListKind, need: everything, value: (*row).writeClocks},
	{Name: "evals", kind: integerListKind, need: everything, value: evalsOfKind(game.Centipawns)},
	{Name: "mates", kind: integerListKind, need: everything, value: evalsOfKind(game.Mate)},
	{Name: errorColumn, need: mainLine, value: (*row).writeError},
}

const errorColumn = "error"

// jsonColumns are the default of JSON Lines, where an object holds all tags well.
const jsonColumns = "number,tags,fen,result,moves,uci,clocks,evals,mates,error"

func tagColumn(name string, k kind) Column {
	return Column{Name: name, kind: k, need: game.Need{Tags: []string{name}}, tag: name, value: func(r *row, to cell) {
		if !r.writeTag(r.Tag(name), k, to) {
			to.null()
		}
	}}
}

// ColumnNames returns the names that [AppendColumns] knows.
func ColumnNames() (names []string) {
	for _, c := range known {
		names = append(names, c.Name)
	}
	return names
}

// AppendColumns appends the columns of a list such as "White,white_elo,moves".
// Letter case and underscores do not count, and "tag:NAME" stands for any tag.
func AppendColumns(columns []Column, list string) ([]Column, error) {
	for name := range strings.SplitSeq(list, ",") {
		c, ok := columnNamed(strings.TrimSpace(name))
		if !ok {
			return nil, fmt.Errorf("no column is called %q: choose from %s, or tag:NAME for another tag", name, strings.Join(ColumnNames(), ", "))
		}
		// Databases take names that differ in letter case for the same.
		if slices.ContainsFunc(columns, func(other Column) bool { return strings.EqualFold(other.Name, c.Name) }) {
			return nil, fmt.Errorf("the column %q is named twice", c.Name)
		}
		columns = append(columns, c)
	}
	return columns, nil
}

func columnNamed(name string) (Column, bool) {
	tag, isTag := strings.CutPrefix(name, "tag:")
	for _, c := range known {
		if isTag && strings.EqualFold(c.tag, tag) || strings.EqualFold(c.Name, strings.ReplaceAll(name, "_", "")) {
			return c, tag != ""
		}
	}
	return tagColumn(tag, textKind), isTag && tag != ""
}
