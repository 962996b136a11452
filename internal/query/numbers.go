package query

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Numbers are a set of game numbers, as ascending ranges that do not touch.
type Numbers []Range

// A Range holds the numbers from First to Last.
type Range struct{ First, Last int64 }

// Open is the Last of a range without an end.
const Open = math.MaxInt64

// Add takes in a list such as "1,5,9-12,20-".
func (n *Numbers) Add(list string) error {
	ranges := *n
	for text := range strings.SplitSeq(list, ",") {
		r, ok := parseRange(text)
		if !ok {
			return errors.New("want N, N-M or N-, where 1 <= N <= M, or a list of those such as 1,5,9-12")
		}
		ranges = append(ranges, r)
	}
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.First, b.First) })
	*n = ranges[:1]
	for _, r := range ranges[1:] {
		if last := &(*n)[len(*n)-1]; r.First-1 <= last.Last {
			last.Last = max(last.Last, r.Last)
		} else {
			*n = append(*n, r)
		}
	}
	return nil
}

func parseRange(text string) (Range, bool) {
	from, to, isRange := strings.Cut(strings.TrimSpace(text), "-")
	r := Range{parseGameNumber(from), parseGameNumber(to)}
	if !isRange {
		r.Last = r.First
	} else if to == "" {
		r.Last = Open
	}
	return r, 1 <= r.First && r.First <= r.Last
}

// parseGameNumber returns 0 for what is not one.
func parseGameNumber(text string) int64 {
	n, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0
	}
	return int64(n)
}

// indexes returns which of count games, numbered from first, are in the set.
// Nil Numbers hold them all.
func (n Numbers) indexes(first int64, count int) (indexes []int) {
	if n == nil {
		n = Numbers{{1, Open}}
	}
	last := first + int64(count) - 1
	for _, r := range n[sort.Search(len(n), func(i int) bool { return n[i].Last >= first }):] {
		if r.First > last {
			break
		}
		for number := max(r.First, first); number <= min(r.Last, last); number++ {
			indexes = append(indexes, int(number-first))
		}
	}
	return indexes
}

// endBy reports whether the set holds no number past last.
func (n Numbers) endBy(last int64) bool { return n != nil && n[len(n)-1].Last <= last }
