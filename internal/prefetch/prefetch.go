// Package prefetch asks the processor for memory that is about to be used at
// scattered places.
//
// A loop of independent loads already overlaps its cache misses, but only as many
// as the first-level cache can track. The second level tracks several times more,
// so asking for a few hundred elements there first, and then running the loop,
// takes less than half the time. A prefetch is a hint: it reads and writes
// nothing, and no address is wrong. On other processors than amd64 and arm64
// these functions do nothing.
package prefetch

import "unsafe"

// Batch is about how many elements of an array to ask for at once.
const Batch = 256

// At asks for the elements, each of size bytes, at these indexes from base.
func At(base unsafe.Pointer, size uintptr, indexes []uint32) { elements(base, 8*size, indexes) }

// Slice is At for a slice.
func Slice[T any](slice []T, indexes []uint32) {
	var element T
	At(unsafe.Pointer(unsafe.SliceData(slice)), unsafe.Sizeof(element), indexes)
}

// Bits is At for the bits of a bitset.
func Bits(words []uint64, indexes []uint32) {
	elements(unsafe.Pointer(unsafe.SliceData(words)), 1, indexes)
}
