//go:build !amd64 || race

package ecs

// unlock ends a structural change.
func (w *World) unlock() { w.access.Store(0) }
