// Package hugepage asks the system for transparent huge pages, of 2 MiB. Small
// pages cost a page fault each when they are first used, and TLB misses when
// they are read at random.
package hugepage

import (
	"runtime"
	"unsafe"
)

const size = 2 << 20

// Alloc is make, in huge pages if the system has them and n is large enough.
func Alloc[T any](n int) []T {
	element := int(unsafe.Sizeof(*new(T)))
	if !available || n*element < size/2 {
		return make([]T, n)
	}
	length := (n*element + size - 1) &^ (size - 1)
	room := make([]T, (length+size)/element+1)
	skip := int(-uintptr(unsafe.Pointer(&room[0])) % size)
	advise(unsafe.Slice((*byte)(unsafe.Pointer(&room[0])), skip+length)[skip:])
	return room[skip/element:][:n:n]
}

// PrepareHeap has the next n bytes that the program allocates come in huge
// pages. The advice stays with the addresses when the collector frees them, and
// no memory is used until they are.
func PrepareHeap(n int) {
	if available {
		Alloc[byte](n)
		runtime.GC()
	}
}
