// Package query finds the games that pass a [Filter]. A [Search] takes batches
// of games through all threads, and asks each batch for as little as it can:
// first nothing, then the tags that it stores apart, and only then the moves.
package query

import (
	"errors"
	"fmt"

	"github.com/ccompress/ccompress/internal/game"
)

// A Filter is the root package's, which explains the fields.
type Filter struct {
	Players        []string
	White, Black   string
	MinElo, MaxElo int
	Speeds         []string
	Tags           []string
	Positions      []string
	Pieces         []string
	Material       []string
	Games          string
	Unique         bool
	Sample         float64
	Seed           uint64
	Invert         bool
	Limit          int64
}

// An Error is a mistake in a Filter.
type Error struct {
	Filter string // as the command's flag is called
	Value  string
	Err    error
}

func (e *Error) Error() string { return fmt.Sprintf("%s %.100q: %v", e.Filter, e.Value, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// conditions are what a Filter asks of each game on its own.
type conditions struct {
	numbers   Numbers // nil for all
	tags      []tagTest
	positions []positionTest
}

func (f Filter) compile() (c conditions, err error) {
	each := func(filter string, values []string, add func(string) error) {
		for _, value := range values {
			if cause := add(value); cause != nil && err == nil {
				err = &Error{filter, value, cause}
			}
		}
	}
	tag := func(parse func(string) (tagTest, error)) func(string) error {
		return func(value string) error { return appendParsed(&c.tags, parse, value) }
	}
	position := func(parse func(string) (positionTest, error)) func(string) error {
		return func(value string) error { return appendParsed(&c.positions, parse, value) }
	}
	each("player", f.Players, tag(playerTest("White", "Black")))
	each("white", given(f.White), tag(playerTest("White")))
	each("black", given(f.Black), tag(playerTest("Black")))
	each("tag", f.Tags, tag(parseComparison))
	each("position", f.Positions, position(parsePosition))
	each("pieces", f.Pieces, position(parsePieces))
	each("material", f.Material, position(parseMaterial))
	each("games", given(f.Games), c.numbers.Add)
	var speeds speedSet
	each("speed", f.Speeds, speeds.add)
	if speeds != 0 {
		c.tags = append(c.tags, speeds.test())
	}
	if f.MinElo != 0 || f.MaxElo != 0 {
		c.tags = append(c.tags, ratingTest("WhiteElo", f.MinElo, f.MaxElo), ratingTest("BlackElo", f.MinElo, f.MaxElo))
	}
	return c, errors.Join(err, f.checkNumbers())
}

func given(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

func appendParsed[T tagTest | positionTest](tests *[]T, parse func(string) (T, error), value string) error {
	test, err := parse(value)
	*tests = append(*tests, test)
	return err
}

func (f Filter) checkNumbers() error {
	negative := errors.New("it is negative")
	switch {
	case f.MinElo < 0:
		return &Error{"min-elo", fmt.Sprint(f.MinElo), negative}
	case f.MaxElo < 0:
		return &Error{"max-elo", fmt.Sprint(f.MaxElo), negative}
	case f.MaxElo != 0 && f.MaxElo < f.MinElo:
		return &Error{"max-elo", fmt.Sprint(f.MaxElo), fmt.Errorf("it is below min-elo %d", f.MinElo)}
	case f.Limit < 0:
		return &Error{"limit", fmt.Sprint(f.Limit), negative}
	case !(0 <= f.Sample && f.Sample <= 1):
		return &Error{"sample", fmt.Sprint(f.Sample), errors.New("want a fraction up to 1, such as 0.1")}
	}
	return nil
}

// need returns what the tests look at.
func (c conditions) need() (need game.Need) {
	for _, test := range c.tags {
		need.Tags = append(need.Tags, test.names...)
	}
	for _, test := range c.positions {
		need = need.And(game.Need{Tags: []string{"FEN"}, Parts: game.MainLine, FewestPieces: test.fewest})
	}
	return need
}

func (c conditions) isEmpty() bool { return len(c.tags) == 0 && len(c.positions) == 0 }

// split parts the tests that a batch can answer from its columns from the rest.
func (c conditions) split(batch game.Batch) (inColumns, rest conditions) {
	rest.positions = c.positions
	for _, test := range c.tags {
		if batch.HasColumns(test.names) {
			inColumns.tags = append(inColumns.tags, test)
		} else {
			rest.tags = append(rest.tags, test)
		}
	}
	return inColumns, rest
}

func (c conditions) hold(g *game.Game, values *tagValues) bool {
	for _, test := range c.tags {
		if !test.holds(g, values) {
			return false
		}
	}
	for _, test := range c.positions {
		if !test.holds(g) {
			return false
		}
	}
	return true
}
