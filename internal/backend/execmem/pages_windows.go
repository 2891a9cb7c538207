package execmem

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var flushInstructionCache = windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushInstructionCache")

func allocate(size int) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	// The pages are outside Go's heap, so their address is a pointer as it stands.
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size), nil
}

func release(pages []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&pages[0])), 0, windows.MEM_RELEASE)
}

func protect(pages []byte, executable bool) error {
	var protection, previous uint32 = windows.PAGE_READWRITE, 0
	if executable {
		protection = windows.PAGE_EXECUTE_READ
	}
	return windows.VirtualProtect(uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), protection, &previous)
}

func flush(address, size uintptr) {
	_, _, _ = flushInstructionCache.Call(uintptr(windows.CurrentProcess()), address, size)
}
