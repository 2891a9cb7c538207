package api

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/sim"
)

// View returns a view's userdata.
func (m *Module) View(view sim.View) lua.LValue { return &m.newView(view.Component, view.Entity).data }

// Record returns a userdata with its own copy of a record.
func (m *Module) Record(record *sim.Record) lua.LValue {
	own := *record
	own.Data = slices.Clone(own.Data)
	return userdata(&own, m.metatables.record)
}

// Value returns the userdata of a component's value.
func (m *Module) Value(value sim.Value) lua.LValue { return userdata(&value, m.metatables.value) }

// iterator returns a cursor's function, which gives the entity, any offsets, and the views.
func (m *Module) iterator(c call, cursor *sim.Cursor) int {
	return c.result(m.callable(c.LState, cursor))
}

func (m *Module) callable(l *lua.LState, cursor *sim.Cursor) *lua.LFunction {
	return cursor.Function(l, func(l *lua.LState) int {
		e := cursor.Next(cursor)
		if l.Push(m.world.EntityValue(e)); e == 0 {
			return 1
		}
		results := 1
		if cursor.HasOffsets {
			results += call{LState: l}.result(m.world.Number(cursor.DX), m.world.Number(cursor.DY))
		}
		return results + m.pushViews(l, e, cursor.Views())
	})
}
