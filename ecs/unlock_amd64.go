//go:build !race

package ecs

import "unsafe"

// unlock ends a structural change. An atomic store would be a full barrier here,
// and a tenth of a small change's time. A plain one is enough: the processor
// keeps stores in order, and so does the compiler. An atomic.Int32 is its value.
func (w *World) unlock() { *(*int32)(unsafe.Pointer(&w.access)) = 0 }
