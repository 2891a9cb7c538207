//go:build !amd64

package kernel

import "unsafe"

// Only x86-64 has a machine-code backend.
type nativeCode struct{}

// Available reports whether the AVX2 backend can run.
func Available() bool { return false }

func assemble(*Plan) *nativeCode { return nil }

func (*nativeCode) run(int, *uint64, *unsafe.Pointer, int) {}
