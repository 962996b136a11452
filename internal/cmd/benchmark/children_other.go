//go:build !linux

package main

import "math"

// childrensShare is known only on Linux.
func childrensShare(int) float64 { return math.NaN() }
