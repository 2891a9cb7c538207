package sim

import "github.com/ncsrun/ncs/ecs"

// SpawnReserved is Spawn for an id that the caller has reserved, as a kernel
// does when it needs the id before its changes are applied.
func (w *World) SpawnReserved(e ecs.Entity, values []Value) error {
	if w.InPass() {
		w.commands.SpawnReserved(e, w.storedValues(values)...)
		return nil
	}
	w.beginKnownChange()
	defer w.endKnownChange()
	err := w.Store.SpawnReserved(e, w.storedValues(values)...)
	if err != nil {
		w.Store.Release(e)
	}
	return err
}
