package nn

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Alloc returns zeroed room for tables, in huge pages if the system has them:
// rows are read all over, and small pages would cost an address walk each.
func Alloc[T byte | float32](n int) []T {
	const page = 2 << 20
	size := int(unsafe.Sizeof(T(0)))
	if n*size < page/2 {
		return make([]T, n)
	}
	length := (n*size + page - 1) &^ (page - 1)
	room := make([]T, (length+page)/size)
	room = room[int(-uintptr(unsafe.Pointer(&room[0]))%page)/size:]
	_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&room[0])), length), unix.MADV_HUGEPAGE) // only a hint
	return room[:n:n]
}
