package arm64

import "unsafe"

// Every arm64 processor that Go supports has NEON.
func init() { Vector.Enter = enterVector }

// enterVector calls a fused loop, which uses no stack and returns within its budget.
func enterVector(entry uintptr, frame *uint64, columns *unsafe.Pointer, lane, end int) (reached, status int)
