package kernel

import "golang.org/x/sys/windows"

func mapExecutable(code []byte) (address uintptr, release func(), err error) {
	size := uintptr(len(code))
	address, err = windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return 0, nil, err
	}
	release = func() { _ = windows.VirtualFree(address, 0, windows.MEM_RELEASE) }
	var previous uint32
	if err = windows.WriteProcessMemory(windows.CurrentProcess(), address, &code[0], size, nil); err == nil {
		err = windows.VirtualProtect(address, size, windows.PAGE_EXECUTE_READ, &previous)
	}
	if err != nil {
		release()
		return 0, nil, err
	}
	return address, release, nil
}
