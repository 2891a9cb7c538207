//go:build amd64 || arm64

package prefetch

import "unsafe"

//go:noescape
func elements(base unsafe.Pointer, bits uintptr, indexes []uint32)
