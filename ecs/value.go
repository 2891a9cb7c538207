package ecs

import "unsafe"

// Value is a component with some of its fields given. A new component takes
// its defaults for the rest, and an existing one keeps what it has. In a list
// of values, a later one overrides an earlier one field by field.
//
// The world keeps an Any datum as it is given, so give each call its own copy.
type Value struct {
	Component *Component
	Fields    []Assignment

	// A value made by Typed.Value points to a Go struct laid out as binding says.
	source  unsafe.Pointer
	binding *binding
}

// Assignment gives one field, by its position in Component.Fields.
type Assignment struct {
	Field int
	Datum
}

// Value returns a Value of this component with the given fields.
func (c *Component) Value(fields ...Assignment) Value { return Value{Component: c, Fields: fields} }

func (v *Value) givesFields() bool {
	return len(v.Fields) > 0 || v.binding != nil && len(v.binding.members) > 0
}

// each visits the fields that the value gives.
func (v *Value) each(visit func(field int, datum Datum)) {
	if v.binding != nil {
		for i := range v.binding.members {
			m := &v.binding.members[i]
			visit(m.field, m.read(v.source))
		}
	}
	for i := range v.Fields {
		visit(v.Fields[i].Field, v.Fields[i].Datum)
	}
}

// writeTo stores the given fields in a row.
func (v *Value) writeTo(store *Store, row int) {
	if v.binding != nil {
		v.binding.write(store, row, v.source)
	}
	for i := range v.Fields {
		store.write(v.Fields[i].Field, row, &v.Fields[i].Datum)
	}
}

// destination returns the archetype that an entity of t has once it is given
// the values.
func (w *World) destination(t *Table, values []Value) (*Table, error) {
	for i := range values {
		if c := w.own(values[i].Component); !c.sparse {
			if t = t.with(c); t == nil {
				return nil, errTooManyTables
			}
		}
	}
	return t, nil
}

// roomInSets makes room for e in the sparse sets that it is about to join.
func (w *World) roomInSets(e Entity, values []Value) error {
	for i := range values {
		if c := values[i].Component; c.sparse && !c.Has(e) {
			if err := w.own(c).set.makeRoom(1); err != nil {
				return err
			}
		}
	}
	return nil
}

// assign writes values to an entity that is in its final archetype, runs the
// add hooks of the components that are new since it was in from, and lets a
// cascading ref with a dead target take effect. It reports whether any
// component was new or any field given.
func (w *World) assign(e Entity, from TableID, values []Value, now Tick) (changed bool) {
	var buffer [8]*Component
	hooked, indexed := buffer[:0], false
	for i := range values {
		c := w.components[values[i].Component.id]
		store, row := c.Locate(e)
		added := !c.sparse && c.At(from) == nil
		if store == nil {
			store, row, added = c.set.stores[0], c.insert(e, now), true
			store.initRow(row, now)
		}
		values[i].writeTo(store, row)
		if added && len(c.addHooks) > 0 && !listed(values[:i], c) {
			hooked = append(hooked, c)
		} else if !added && values[i].givesFields() {
			store.MarkChanged(row)
			changed = true
		}
		changed = changed || added
		indexed = indexed || len(c.refIndexes) > 0
	}
	for _, c := range hooked {
		c.addHooks.run(e)
	}
	if indexed && w.orphaned(e, values) {
		w.destroy(e)
		w.reap()
	}
	return changed
}

func listed(values []Value, c *Component) bool {
	for i := range values {
		if values[i].Component == c {
			return true
		}
	}
	return false
}
