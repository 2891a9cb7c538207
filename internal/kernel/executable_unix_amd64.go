//go:build unix

package kernel

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func mapExecutable(code []byte) (address uintptr, release func(), err error) {
	memory, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return 0, nil, err
	}
	release = func() { _ = unix.Munmap(memory) }
	copy(memory, code)
	if err := unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		release()
		return 0, nil, err
	}
	// The mapping is outside Go's heap, so its address never changes.
	return uintptr(unsafe.Pointer(&memory[0])), release, nil
}
