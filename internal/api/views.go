package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{"fields": (*Module).copyFields})

// viewBox keeps a view beside its userdata, so that a block of them is one allocation.
type viewBox struct {
	data lua.LUserData
	view sim.View
}

func (m *Module) newView(component *sim.Component, e entity) *viewBox {
	const block = 32
	if len(m.freshViews) == 0 {
		m.freshViews = make([]viewBox, block)
	}
	box := &m.freshViews[0]
	m.freshViews = m.freshViews[1:]
	box.view = sim.View{Component: component, Entity: e}
	box.data.Value, box.data.Metatable = &box.view, m.metatables.view
	return box
}

// viewOrNil returns a view if e has the component.
func (m *Module) viewOrNil(component *sim.Component, e entity) lua.LValue {
	if !component.Stored.Has(e) {
		return lua.LNil
	}
	return &m.newView(component, e).data
}

func (m *Module) openViews() {
	m.metatables.view = m.metatable("view", functions{
		"__tostring": m.showFields,
		"__eq":       func(c call) int { return c.result(lua.LBool(*self[*sim.View](c) == *held(c.Get(2)).(*sim.View))) },
		"__index": func(c call) int {
			view, field := c.viewField()
			value, err := view.Get(m.world, field)
			throw(err)
			return c.result(value)
		},
		"__newindex": func(c call) int {
			view, field := c.viewField()
			throw(view.Set(m.world, field, c.Get(3)))
			return 0
		},
	})
	m.State.Serve(viewFields{m})
	m.metatables.record = m.metatable("record", functions{
		"__tostring": m.showFields,
		"__index": func(c call) int {
			record := self[*sim.Record](c)
			field, err := record.Schema.Field(c.Get(2))
			throw(err)
			return c.result(record.Get(m.world, field))
		},
		"__newindex": func(c call) int {
			return raise("cannot assign to %s: %s is read-only", sim.Show(c.Get(2)), sim.Show(c.Get(1)))
		},
	})
}

func (c call) viewField() (*sim.View, *sim.Field) {
	view := self[*sim.View](c)
	field, err := view.Component.Field(c.Get(2))
	throw(err)
	return view, field
}

// viewFields serves views inside the dispatch loop, and leaves every error to
// the metamethods.
type viewFields struct{ *Module }

func (viewFields) find(data *lua.LUserData, key lua.LValue) (*sim.View, *sim.Field) {
	view, isView := data.Value.(*sim.View)
	if name, named := key.(lua.LString); isView && named {
		return view, view.Component.Find(string(name))
	}
	return nil, nil
}

func (v viewFields) Get(data *lua.LUserData, key lua.LValue) (value lua.LValue) {
	if view, field := v.find(data, key); field != nil {
		value, _ = view.Get(v.world, field)
	}
	return value
}

func (v viewFields) Set(data *lua.LUserData, key, value lua.LValue) bool {
	view, field := v.find(data, key)
	return field != nil && view.Set(v.world, field, value) == nil
}

// fieldsOf returns the schema of a view, event or old copy, and a way to read it.
func (m *Module) fieldsOf(c call, value lua.LValue) (*sim.Schema, func(*sim.Field) lua.LValue) {
	if record, ok := held(value).(*sim.Record); ok {
		return record.Schema, func(field *sim.Field) lua.LValue { return record.Get(m.world, field) }
	}
	view := object[*sim.View](c, value, "the argument", "a view, an event or an old copy")
	throw(view.Gone(m.world))
	return &view.Component.Schema, func(field *sim.Field) lua.LValue {
		value, _ := view.Get(m.world, field) // the component is there
		return value
	}
}

func (m *Module) copyFields(c call) int {
	schema, read := m.fieldsOf(c, c.Get(1))
	table := plain.NewTable(0, len(schema.Fields))
	for _, field := range schema.Fields {
		value := read(field)
		if nested, ok := value.(*lua.LTable); ok {
			value = plain.Clone(nested)
		}
		table.RawSetString(field.Name, value)
	}
	return c.result(table)
}

func (m *Module) showFields(c call) int {
	schema, read := m.fieldsOf(c, c.Get(1))
	parts := make([]string, len(schema.Fields))
	for i, field := range schema.Fields {
		parts[i] = field.Name + " = " + literal(read(field), 0)
	}
	return c.result(lua.LString(schema.Name + braces(parts)))
}
