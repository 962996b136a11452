//go:build !linux

package nn

// Alloc returns zeroed room for tables.
func Alloc[T byte | float32](n int) []T { return make([]T, n) }
