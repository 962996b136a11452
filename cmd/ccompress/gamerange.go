package main

import (
	"errors"
	"strconv"
	"strings"
)

// A gameRange is the value of --games. Zero for last means up to the end.
type gameRange struct{ first, last int64 }

func (g gameRange) isSet() bool { return g.first > 0 }

// within gives an open range its end.
func (g gameRange) within(games int64) (first, last int64) {
	if g.last == 0 {
		return g.first, max(games, g.first)
	}
	return g.first, g.last
}

func (g *gameRange) parse(text string) error {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, ok := parseGameNumber(from)
	last, lastOK := parseGameNumber(to)
	if !ok || to != "" && (!lastOK || last < first) {
		return errors.New("want N, N-M or N-, where 1 <= N <= M")
	}
	*g = gameRange{first, last}
	return nil
}

func parseGameNumber(text string) (int64, bool) {
	n, err := strconv.ParseUint(text, 10, 63)
	return int64(n), err == nil && n > 0
}
