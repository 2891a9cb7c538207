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

// check panics over a field that c lacks or a datum that it cannot hold.
func (v *Value) check(c *Component) {
	for i := range v.Fields {
		if f, bits := &c.fields[v.Fields[i].Field], v.Fields[i].Bits; !f.holds(bits) {
			c.refuseDatum(f, bits)
		}
	}
	if v.binding != nil {
		for _, m := range v.binding.others {
			if m.kind == Enum {
				c.checkDatum(m.field, m.read(v.source).Bits)
			}
		}
	}
}

// complete tells whether the value leaves no field to its default.
func (v *Value) complete() bool {
	return v.binding != nil && len(v.binding.members) == len(v.Component.fields)
}

// destination returns the archetype that an entity of t has once it is given
// the values, and whether any of them is sparse. It checks the values, so that
// a bad one panics before anything has changed.
func (w *World) destination(t *Table, values []Value) (_ *Table, sparse bool, _ error) {
	for i := range values {
		c := w.own(values[i].Component)
		if v := &values[i]; len(v.Fields) > 0 || v.binding != nil && len(v.binding.others) > 0 {
			v.check(c)
		}
		if c.sparse {
			sparse = true
		} else if next := c.edges(t).with; next != nil {
			t = next
		} else if t = t.with(c); t == nil {
			return nil, false, errTooManyTables
		}
	}
	return t, sparse, nil
}

// prepare does all that can fail in giving values to e, which is in from, or
// to a new entity if e is 0. It returns the archetype to go to.
func (w *World) prepare(from *Table, e Entity, values []Value) (*Table, error) {
	to, sparse, err := w.destination(from, values)
	if err == nil && (to != from || e == 0) {
		err = to.makeRoom(1)
	}
	for i := 0; sparse && err == nil && i < len(values); i++ {
		if c := w.own(values[i].Component); c.sparse && !c.Has(e) {
			err = c.set.makeRoom(1)
		}
	}
	return to, err
}

// assign writes values to an entity that has come from one archetype (0 for a
// new entity) to a row of its final one, in which the new components are still
// blank. It reports whether any component was new or any field given.
func (w *World) assign(e Entity, from, to TableID, toRow int, values []Value) (changed bool) {
	var buffer [8]*Component
	hooked, indexed, now := buffer[:0], false, w.now()
	for i := range values {
		v := &values[i]
		c := w.components[v.Component.id]
		store, row, added := c.At(to), toRow, false
		if store != nil {
			added = c.At(from) == nil && !listed(values[:i], c)
		} else if store, row = c.Locate(e); store == nil {
			store, row, added = c.set.stores[0], c.insert(e, now), true
		}
		if added {
			if !v.complete() {
				store.setDefaults(row)
			}
			if from != 0 {
				c.gains++
			}
			if store.ticks != nil {
				store.ticks.place(row, now, now)
			}
			if c.touch(now); len(c.addHooks) > 0 {
				hooked = append(hooked, c)
			}
			changed = true
		} else if v.givesFields() {
			store.MarkChanged(row)
			changed = true
		}
		if v.binding != nil {
			v.binding.write(store, row, v.source)
		}
		for j := range v.Fields {
			store.write(v.Fields[j].Field, row, &v.Fields[j].Datum)
		}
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
