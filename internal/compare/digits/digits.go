// Package digits writes numbers for people.
package digits

import (
	"strconv"
	"strings"
)

// Group writes a number that is not negative with commas between its thousands.
func Group[N int | int64 | float64](n N, decimals int) string {
	text := strconv.FormatFloat(float64(n), 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
