//go:build !arm64 && !windows

package execmem

// flush has nothing to do: x86 keeps its instruction cache coherent.
func flush(_, _ uintptr) {}
