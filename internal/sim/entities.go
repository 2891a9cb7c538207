package sim

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
)

// EntityNumber reports whether x is an entity, live, reserved or dead. O(1).
func (w *Simulation) EntityNumber(x float64) (ecs.Entity, bool) {
	if !(x >= 1 && x < 1<<53) || w == nil {
		return 0, false
	}
	e := ecs.Entity(int64(x))
	return e, float64(int64(e)) == x && w.Store.Issued(e)
}

// Entity is EntityNumber for any value. The world is nil at the top level,
// where nothing is an entity.
func (w *Simulation) Entity(value lua.LValue) (ecs.Entity, error) {
	number, isNumber := value.(lua.LNumber)
	if !isNumber {
		return 0, fmt.Errorf("expected an entity, got %s", Show(value))
	}
	if e, ok := w.EntityNumber(float64(number)); ok {
		return e, nil
	}
	return 0, fmt.Errorf("%s is not an entity, and never was", Show(value))
}

func (w *Simulation) storedValues(values []Value) []ecs.Value {
	// They are filled in place, since a copy would have to wait for the stores that make it.
	w.values = slices.Grow(w.values[:0], len(values))[:len(values)]
	for i := range values {
		w.values[i].Component, w.values[i].Fields = values[i].Component.Stored, values[i].Fields
	}
	return w.values
}

// Spawn makes an entity. In a pass its id is reserved, and it is alive once the
// pass ends. Like every operation here, it keeps no hold on values.
func (w *Simulation) Spawn(values []Value) (ecs.Entity, error) {
	if w.InPass() {
		return w.queue().Spawn(w.storedValues(values)...)
	}
	w.BeginKnownChange()
	defer w.EndKnownChange()
	return w.Store.Spawn(w.storedValues(values)...)
}

// SpawnReserved is Spawn for an id that the caller has reserved, as a kernel
// does when it needs the id before its changes are applied.
func (w *Simulation) SpawnReserved(e ecs.Entity, values []Value) error {
	if w.InPass() {
		w.queue().SpawnReserved(e, w.storedValues(values)...)
		return nil
	}
	w.BeginKnownChange()
	defer w.EndKnownChange()
	err := w.Store.SpawnReserved(e, w.storedValues(values)...)
	if err != nil {
		w.Store.Release(e)
	}
	return err
}

// SpawnMany makes count entities with the same values.
func (w *Simulation) SpawnMany(count int, values []Value) error {
	if w.InPass() {
		w.queue().SpawnMany(count, w.storedValues(values)...)
		return w.checkGrowth(ecs.Growth{Entities: count})
	}
	_, err := w.spawnMany(count, values)
	return err
}

func (w *Simulation) spawnMany(count int, values []Value) (ecs.Span, error) {
	defer w.endColumnWork(w.beginColumnWork())
	w.BeginKnownChange()
	defer w.EndKnownChange()
	return w.Store.SpawnMany(count, w.storedValues(values)...)
}

// SpawnEach is SpawnMany and then a pass of initializer(e, i, views...).
func (w *Simulation) SpawnEach(count int, values []Value, views []*Component, initializer *lua.LFunction) error {
	if w.InPass() {
		return errors.New("spawn_many cannot take a function inside a pass, where new entities do not exist yet; " +
			"give the fields in the values, or call ncs.spawn in a loop")
	}
	span, err := w.spawnMany(count, values)
	if err != nil {
		return err
	}
	p := w.openPass(Initializer, initializer)
	p.Parameters = append(p.Parameters, Parameter{Role: EntityRole}, Parameter{Role: IndexRole})
	for _, c := range views {
		p.Parameters = append(p.Parameters, Parameter{Role: ViewRole, Component: c})
	}
	if span.Len() > 0 {
		p.Segments = append(p.Segments, Segment{Span: span, Entities: span.Entities()})
	}
	_, err = w.runPass(p, nil)
	return err
}

// Despawn ends e. Like Add and Remove it reports whether it did anything, which
// in a pass is never yet.
func (w *Simulation) Despawn(e ecs.Entity) bool {
	if w.InPass() {
		w.queue().Despawn(e)
		return false
	}
	w.BeginKnownChange()
	defer w.EndKnownChange()
	return w.Store.Despawn(e)
}

// Add gives e components, or overwrites the given fields of those it has.
func (w *Simulation) Add(e ecs.Entity, values []Value) (bool, error) {
	w.willOverwrite(e, values)
	if w.InPass() {
		w.queue().Add(e, w.storedValues(values)...)
		return false, nil
	}
	w.BeginKnownChange()
	defer w.EndKnownChange()
	return w.Store.Add(e, w.storedValues(values)...)
}

// Remove takes components from e.
func (w *Simulation) Remove(e ecs.Entity, components []*Component) (bool, error) {
	w.components = stored(components, w.components[:0])
	if w.InPass() {
		w.queue().Remove(e, w.components...)
		return false, nil
	}
	w.BeginKnownChange()
	defer w.EndKnownChange()
	return w.Store.Remove(e, w.components...)
}
