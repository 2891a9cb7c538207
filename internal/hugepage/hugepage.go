// Package hugepage allocates large slices on huge pages where the system has
// them. Random access to hundreds of megabytes is otherwise bound by misses in
// the address-translation cache, and filling them by page faults.
package hugepage

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"unsafe"
)

// threshold is the least size that is sure to contain one aligned huge page.
const threshold = 4 << 20

// Make is make([]T, length). The memory is zero, and belongs to the garbage
// collector like any other.
func Make[T any](length int) []T {
	var element T
	size := length * int(unsafe.Sizeof(element))
	if size < threshold {
		return make([]T, length)
	}
	makeRoom(uint64(size))
	slice := make([]T, length)
	// The bytes are exactly those of slice, and are never read or written.
	advise(unsafe.Slice((*byte)(unsafe.Pointer(&slice[0])), size))
	return slice
}

// makeRoom frees garbage first, if so many more bytes would pass Go's memory limit. The
// collector would do that too, but a table that replaces all its columns outruns it.
func makeRoom(size uint64) {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/gc/gomemlimit:bytes"}}
	metrics.Read(memory)
	if memory[0].Value.Uint64()-memory[1].Value.Uint64()+size > memory[2].Value.Uint64() {
		debug.FreeOSMemory()
	}
}

var staggered atomic.Uint32

// Staggered is Make for one of several arrays that are read side by side. Large
// arrays would all start on a page boundary, so the same position in each would
// fall in one set of the cache. These start a varying number of lines past it.
func Staggered(length int) []uint64 {
	const lineWords, lines, large = 8, 64, 1 << 13
	if length < large {
		return make([]uint64, length)
	}
	skip := int(staggered.Add(9)%lines) * lineWords
	return Make[uint64](skip + length)[skip:]
}

// Populate makes the system provide the pages of memory now, and not when each
// is first written. The memory must hold only zeros.
func Populate(memory []byte) {
	const smallestPage, share = 4096, 32 << 20
	if len(memory) >= 2*share && runtime.GOMAXPROCS(0) > 1 {
		// The system clears each page, which is work that cores can share.
		var half sync.WaitGroup
		half.Go(func() { Populate(memory[len(memory)/2:]) })
		defer half.Wait()
		Populate(memory[:len(memory)/2])
		return
	}
	for at := 0; at < len(memory); at += smallestPage {
		memory[at] = 0
	}
}
