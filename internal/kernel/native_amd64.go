package kernel

import (
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// nativeCode is machine code in memory that is executable and never writable
// again. The memory goes back to the system with the nativeCode.
type nativeCode struct{ address uintptr }

// Available reports whether the AVX2 backend can run: the processor has the
// instructions, and the system grants executable memory.
func Available() bool { return available() }

var available = sync.OnceValue(func() bool {
	return cpu.X86.HasAVX2 && newNativeCode([]byte{0xc3}) != nil
})

func newNativeCode(code []byte) *nativeCode {
	if len(code) == 0 {
		return nil
	}
	address, release, err := mapExecutable(code)
	if err != nil {
		return nil
	}
	native := &nativeCode{address}
	runtime.AddCleanup(native, func(release func()) { release() }, release)
	return native
}

func (n *nativeCode) run(entry int, memory *uint64, columns *unsafe.Pointer, lanes int) {
	enter(n.address+uintptr(entry), memory, columns, lanes)
}

// enter calls a fused loop. The loop uses no stack and covers one batch at most,
// so it never holds up the scheduler or the collector for long.
//
//go:noescape
func enter(code uintptr, memory *uint64, columns *unsafe.Pointer, lanes int)
