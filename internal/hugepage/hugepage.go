// Package hugepage allocates large slices on huge pages where the system has
// them. Random access to hundreds of megabytes is otherwise bound by misses in
// the address-translation cache, and filling them by page faults.
package hugepage

import "unsafe"

// threshold is the least size that is sure to contain one aligned huge page.
const threshold = 4 << 20

// Make is make([]T, length). The memory is zero, and belongs to the garbage
// collector like any other.
func Make[T any](length int) []T {
	slice := make([]T, length)
	var element T
	if size := length * int(unsafe.Sizeof(element)); size >= threshold {
		// The bytes are exactly those of slice, and are never read or written.
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&slice[0])), size))
	}
	return slice
}
