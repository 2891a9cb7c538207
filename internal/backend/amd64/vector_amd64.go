package amd64

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		Vector.Enter = enterVector
	}
}

// enterVector calls a fused loop, which uses no stack and returns within its budget.
func enterVector(entry uintptr, frame *uint64, columns *unsafe.Pointer, lane, end int) (reached, status int)
