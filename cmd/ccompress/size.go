package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

const maxSize = math.MaxInt64

// parseSize reads a number of bytes. As in xz and zstd, K, KB and KiB all mean 1024.
func parseSize(text string) (int64, error) {
	unit := strings.TrimLeft(text, "0123456789")
	n, err := strconv.ParseInt(text[:len(text)-len(unit)], 10, 64)
	for i, prefix := range []string{"", "K", "M", "G", "T"} {
		spellings := []string{prefix, prefix + "B"}
		if prefix != "" {
			spellings = append(spellings, prefix+"IB")
		}
		if shift := 10 * i; err == nil && slices.Contains(spellings, strings.ToUpper(unit)) && n <= maxSize>>shift {
			return n << shift, nil
		}
	}
	return 0, errors.New("want a size such as 4096, 512K, 4M or 2G")
}

// formatSize writes a number of bytes for people.
func formatSize(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	size, units := float64(n)/1024, "KMGTPE"
	for size >= 1024 {
		size, units = size/1024, units[1:]
	}
	return fmt.Sprintf("%.1f %ciB", size, units[0])
}
