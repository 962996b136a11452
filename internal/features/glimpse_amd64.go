//go:build !purego

package features

import "github.com/ccompress/ccompress/board"

// This loop is most of the fast codec's work, and the compiler's version takes
// twice the instructions.
//
//go:noescape
func sumGlimpses(out []int32, moves []board.Move, s *scene, table *[GlimpseEntries]byte)
