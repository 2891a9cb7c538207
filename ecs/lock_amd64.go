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
	// The compiler keeps stores and atomic loads in order.
	if w.changing++; w.changing+w.guarded.Load() != 1 {
		w.lockAmongOthers()
	}
	w.epoch++
}

func (w *World) lockAmongOthers() {
	if w.changing--; w.changing != 0 {
		panic(errNestedChange)
	}
	w.lockAtomically()
}

// unlock ends it. Plain stores are enough, since the processor keeps them in order.
// An atomic.Int32 is its value.
func (w *World) unlock() { *(*int32)(unsafe.Pointer(&w.access)), w.changing = 0, 0 }

// expectGuards comes before each guard is taken.
func (w *World) expectGuards() {
	w.firstGuard.Do(func() {
		w.guarded.Store(1)
		runtime.ReadMemStats(new(runtime.MemStats)) // it stops the world, which is the barrier
	})
}
