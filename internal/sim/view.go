package sim

import (
	"fmt"
	"math"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
)

// View is one entity's component. It looks up the row at each use, so it stays
// right however the entity moves.
type View struct {
	Component *Component
	Entity    ecs.Entity
}

// Describe names it in messages.
func (v *View) Describe() string { return "a view of " + v.Component.Name }

// Gone returns the error of using the view, or nil if the component is there.
func (v View) Gone(w *Simulation) error {
	switch {
	case v.Component.Stored.Has(v.Entity):
		return nil
	case w.Store.Alive(v.Entity):
		return fmt.Errorf("this view is of entity %d, which no longer has %s", v.Entity, v.Component.Name)
	}
	return fmt.Errorf("this view of %s is of entity %d, which has been despawned", v.Component.Name, v.Entity)
}

// float64At holds because Locate gave the row, and the caller has checked the kind.
func float64At(store *ecs.Store, field *Field, row int) *float64 {
	return (*float64)(unsafe.Add(store.Base(field.Number), row*8))
}

// Get reads a field of the view's component. O(1).
func (v View) Get(w *Simulation, field *Field) (lua.LValue, error) {
	store, row := v.Component.Stored.Locate(v.Entity)
	switch {
	case store == nil:
		return nil, v.Gone(w)
	case field.Kind == ecs.Float64:
		return w.Number(*float64At(store, field, row)), nil
	case field.Kind == ecs.Any:
		return thaw(&field.Field, &ecs.Column[any](store, field.Number)[row]), nil
	}
	return field.Decode(w, store.Get(field.Number, row)), nil
}

// Set checks value and writes it at once, in a pass too. O(1).
func (v View) Set(w *Simulation, field *Field, value lua.LValue) error {
	if number, ok := value.(lua.LNumber); ok && field.Kind == ecs.Float64 {
		return v.SetFloat(w, field, float64(number))
	}
	datum, err := field.Encode(w, value)
	if err != nil {
		return err
	}
	return v.SetDatum(w, field, datum)
}

// SetFloat is Set for a field of kind Float64.
func (v View) SetFloat(w *Simulation, field *Field, x float64) error {
	store, row := v.Component.Stored.Locate(v.Entity)
	if store == nil || len(field.spaces) > 0 {
		return v.SetDatum(w, field, ecs.Datum{Bits: math.Float64bits(x)})
	}
	*float64At(store, field, row) = x
	store.MarkChanged(row)
	return nil
}

// SetDatum is Set for a datum that the field has encoded. A cascading ref that
// is given a dead target despawns the entity.
func (v View) SetDatum(w *Simulation, field *Field, datum ecs.Datum) error {
	store, row := v.Component.Stored.Locate(v.Entity)
	if store == nil {
		return v.Gone(w)
	}
	if len(field.spaces) > 0 {
		w.BeginKnownChange()
		defer w.EndKnownChange()
		if field.Coordinate() {
			w.WillMove(v.Entity, field, store, row)
		}
	}
	if store.Set(field.Number, row, datum) {
		w.Despawn(v.Entity)
	}
	return nil
}

// Record is an event, or the last values of a removed component. Scripts may
// only read it.
type Record struct {
	Schema *Schema
	// Data has a datum for each field. A ref in it may be to a dead entity.
	Data []ecs.Datum
	// Removed tells the two kinds apart, for messages.
	Removed bool
}

// Describe names it in messages.
func (r *Record) Describe() string {
	if r.Removed {
		return "the copy of a removed " + r.Schema.Name
	}
	return "a " + r.Schema.Name + " event"
}

// Get reads a field. A table is this record's own copy.
func (r *Record) Get(w *Simulation, field *Field) lua.LValue {
	if field.Kind == ecs.Any {
		return thaw(&field.Field, &r.Data[field.Number].Any)
	}
	return field.Decode(w, r.Data[field.Number])
}
