package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ccompress/ccompress/internal/compare/digits"
)

// A Conclusion sets one row against another.
type Conclusion struct {
	Codec    string  `json:"row"`
	Baseline string  `json:"baseline"`
	Saving   float64 `json:"saving"` // a share of the baseline's size; negative if Codec is larger

	// The times are multiples of the baseline's.
	EncodeTime float64 `json:"encode_time_ratio"`
	DecodeTime float64 `json:"decode_time_ratio"`
}

// conclude draws the conclusions from the tables, and notes if the sample is too small.
func (r *Report) conclude() {
	_, rows := r.contenders()
	for i := 1; i < len(rows); i++ {
		r.Conclusions = append(r.Conclusions, newConclusion(rows[i], rows[i-1]))
	}
	r.TooSmall = r.gamesNeeded() > 0
}

// contenders returns the rows to conclude from, each to be set against the one
// before: a general-purpose compressor and the archives, or else the smallest
// two of the first table.
func (r *Report) contenders() (table, []row) {
	tables := r.tables()
	for i := range tables {
		tables[i].rows = slices.DeleteFunc(tables[i].rows, func(r row) bool { return r.skipped != "" || r.size() <= 0 })
	}
	last := tables[len(tables)-1]
	if first := slices.IndexFunc(last.rows, func(r row) bool { return isArchive(r.name) }); first > 0 {
		tool := max(slices.IndexFunc(last.rows, func(r row) bool { return r.name == "zstd" }), 0)
		return last, slices.Concat(last.rows[tool:tool+1], last.rows[first:])
	}
	rows := tables[0].rows
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.size(), a.size()) })
	return tables[0], rows[max(len(rows)-2, 0):]
}

func newConclusion(codec, baseline row) Conclusion {
	encode, decode := codec.speeds()
	baseEncode, baseDecode := baseline.speeds()
	return Conclusion{
		Codec: codec.name, Baseline: baseline.name, Saving: 1 - codec.size()/baseline.size(),
		EncodeTime: baseEncode / encode, DecodeTime: baseDecode / decode,
	}
}

// String gives, say, "engine: 5.0% smaller than net, 45 times as slow".
func (c Conclusion) String() string { return c.Codec + ": " + c.sizeAndSpeed() }

func (c Conclusion) sizeAndSpeed() string {
	return sizeText(c.Saving, c.Baseline) + ", " + c.speedText()
}

func sizeText(saving float64, baseline string) string {
	const noticeable = 0.0005
	switch {
	case saving >= noticeable:
		return percent(saving) + " smaller than " + baseline
	case saving <= -noticeable:
		return percent(-saving) + " larger than " + baseline
	}
	return "the same size as " + baseline
}

// speedText has one figure for both directions if they are alike.
func (c Conclusion) speedText() string {
	const alike = 1.5
	if max(c.EncodeTime, c.DecodeTime) <= alike*min(c.EncodeTime, c.DecodeTime) {
		return timesAsSlow(math.Sqrt(c.EncodeTime * c.DecodeTime))
	}
	return timesAsSlow(c.EncodeTime) + " to write, " + timesAsSlow(c.DecodeTime) + " to read"
}

func timesAsSlow(time float64) string {
	const noticeable = 1.15
	switch {
	case time >= noticeable:
		return twoDigits(time) + " times as slow"
	case time <= 1/noticeable:
		return twoDigits(1/time) + " times as fast"
	}
	return "about as fast"
}

func percent(share float64) string { return twoDigits(100*share) + "%" }

// twoDigits rounds to two significant digits, and one decimal at most.
func twoDigits(v float64) string {
	if v < 9.95 {
		return fmt.Sprintf("%.1f", v)
	}
	unit := math.Pow10(max(int(math.Log10(v))-1, 0))
	return digits.Group(math.Round(v/unit)*unit, 0)
}
