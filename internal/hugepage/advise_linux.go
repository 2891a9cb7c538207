package hugepage

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func advise(memory []byte) {
	// The address only gives the distance to the next page boundary.
	skip := int(-uintptr(unsafe.Pointer(&memory[0])) & uintptr(os.Getpagesize()-1))
	// A kernel without huge pages refuses, and the memory serves all the same.
	_ = unix.Madvise(memory[skip:], unix.MADV_HUGEPAGE)
}
