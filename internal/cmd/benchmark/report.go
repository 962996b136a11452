package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/ccompress/ccompress/internal/compare/digits"
)

// A table is a heading row and the rows below it.
type table [][]string

func (t table) markdown(title string) string {
	if len(t) < 2 || len(t[0]) < 2 {
		return ""
	}
	rule := slices.Repeat([]string{"---"}, len(t[0]))
	text := "## " + title + "\n\n"
	for _, row := range slices.Insert(t, 1, rule) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.ReplaceAll(cell, "|", `\|`)
		}
		text += "| " + strings.Join(cells, " | ") + " |\n"
	}
	return text + "\n"
}

func report(files []file) string {
	const both = ", compressing / decompressing"
	return sizes(files).markdown("Bytes, and as a share of zpaq's") +
		bitsPerPly(files).markdown("Bits per ply") +
		speeds(files, func(t timing) time.Duration { return t.wall }).markdown("Speed by wall time"+both) +
		speeds(files, func(t timing) time.Duration { return t.cpu }).markdown("Speed by CPU time"+both) +
		engineShares(files).markdown("The engine's share of the CPU time"+both)
}

func (f file) result(label string) (result, bool) {
	for _, r := range f.results {
		if r.label == label {
			return r, true
		}
	}
	return result{}, false
}

func sizes(files []file) table {
	t := table{{"File", "Raw"}}
	for _, r := range files[0].results {
		t[0] = append(t[0], r.label)
	}
	for _, f := range files {
		row := []string{f.name, digits.Group(f.size, 0)}
		for _, r := range f.results {
			cell := digits.Group(r.size, 0)
			if zpaq, ok := f.result(zpaqLabel); ok && r.ours {
				cell += fmt.Sprintf(" (%.2f)", float64(r.size)/float64(zpaq.size))
			}
			row = append(row, cell)
		}
		t = append(t, row)
	}
	return t
}

func bitsPerPly(files []file) table {
	t := table{{"File"}}
	for i, f := range files {
		row := []string{f.name}
		for _, r := range f.results {
			if !r.ours {
				continue
			}
			if i == 0 {
				t[0] = append(t[0], r.label)
			}
			row = append(row, fmt.Sprintf("%.3f", r.BitsPerPly))
		}
		t = append(t, row)
	}
	return t
}

// speeds compares with zstd and zpaq, each in the same direction.
func speeds(files []file, clock func(timing) time.Duration) table {
	t := table{{"File", "Tool", "Seconds", "MB/s", "Times zstd's speed", "Times zpaq's", "Thousand plies a second"}}
	for _, f := range files {
		zstd, _ := f.result(zstdLabel)
		zpaq, _ := f.result(zpaqLabel)
		for _, r := range f.results {
			seconds := func(r result, direction int) float64 { return clock(r.times[direction]).Seconds() }
			t = append(t, []string{
				f.name, r.label,
				pair("%.3f", func(d int) float64 { return seconds(r, d) }),
				pair("%.1f", func(d int) float64 { return float64(f.size) / 1e6 / seconds(r, d) }),
				pair("%.3g", func(d int) float64 { return seconds(zstd, d) / seconds(r, d) }),
				pair("%.2f", func(d int) float64 { return seconds(zpaq, d) / seconds(r, d) }),
				pair("%.1f", func(d int) float64 { return float64(r.Plies) / 1000 / seconds(r, d) }),
			})
		}
	}
	return t
}

func engineShares(files []file) table {
	t := table{{"File", "Share"}}
	for _, f := range files {
		if r, ok := f.result(engineLabel); ok {
			t = append(t, []string{f.name, pair("%.1f%%", func(d int) float64 { return 100 * r.times[d].children })})
		}
	}
	return t
}

// pair formats a figure for both directions, or nothing if it was not measured.
func pair(format string, figure func(direction int) float64) string {
	compress, decompress := figure(0), figure(1)
	if sum := compress + decompress; sum == 0 || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return ""
	}
	return fmt.Sprintf(format+" / "+format, compress, decompress)
}
