//go:build !race

package ecs

import (
	"runtime"
	"unsafe"
)

// An atomic write waits for all earlier stores, which is a quarter of a small
// change's time. So until a world's first guard, a change only sets a flag with a
// plain store and then looks for guards. The first guard announces itself, pays for
// a barrier on every core, and then looks at the flag. One must see the other.
// This is the asymmetric barrier of biased locking.

// lock begins a structural change.
func (w *World) lock() {
	if w.changing.Load() != 0 {
		panic(errNestedChange)
	}
	// An atomic.Int32 is its value, and the compiler keeps stores and atomic loads in order.
	*(*int32)(unsafe.Pointer(&w.changing)) = 1
	if w.guarded.Load() {
		w.lockAmongGuards()
	} else {
		w.epoch++
	}
}

func (w *World) lockAmongGuards() {
	*(*int32)(unsafe.Pointer(&w.changing)) = 0
	w.lockAtomically()
}

// unlock ends it. Plain stores are enough, since the processor keeps them in order.
func (w *World) unlock() {
	*(*int32)(unsafe.Pointer(&w.access)) = 0
	*(*int32)(unsafe.Pointer(&w.changing)) = 0
}

// expectGuards comes before each guard is taken.
func (w *World) expectGuards() {
	w.firstGuard.Do(func() {
		w.guarded.Store(true)
		runtime.ReadMemStats(new(runtime.MemStats)) // it stops the world, which is the barrier
	})
}
