//go:build !amd64 || race

package ecs

// lock begins a structural change.
func (w *World) lock() {
	w.lockAtomically()
	w.epoch++
}

// unlock ends it.
func (w *World) unlock() { w.access.Store(0) }

// expectGuards has nothing to do where every lock is atomic.
func (w *World) expectGuards() {}
