package module

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/luabind/internal/lua51/vm"
	"github.com/ncsrun/ncs/luabind/internal/plain"
	"github.com/ncsrun/ncs/luabind/internal/sim"
)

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
	})
	// These two are most of an interpreted pass, so they skip the wrapper.
	m.metatables.view.RawSetString("__index", m.State.L.NewFunction(m.readView))
	m.metatables.view.RawSetString("__newindex", m.State.L.NewFunction(m.writeView))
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

func (m *Module) readView(l *lua.LState) int {
	arguments := vm.Arguments(l)
	view := arguments[0].(*lua.LUserData).Value.(*sim.View)
	field, err := view.Component.Field(arguments[1])
	if err == nil {
		// The key's slot is the top of the stack, and so the result.
		arguments[1], err = view.Get(m.world, field)
	}
	if err != nil {
		arguments[1] = lua.LNil
		throw(err)
	}
	return 1
}

func (m *Module) writeView(l *lua.LState) int {
	arguments := vm.Arguments(l)
	view := arguments[0].(*lua.LUserData).Value.(*sim.View)
	field, err := view.Component.Field(arguments[1])
	if err == nil {
		err = view.Set(m.world, field, arguments[2])
	}
	if err != nil {
		throw(err)
	}
	return 0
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

func braces(parts []string) string {
	if len(parts) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

// literal writes a value much as a script would, and never as an address.
func literal(value lua.LValue, depth int) string {
	const deepest, longest = 3, 20
	if text, ok := value.(lua.LString); ok {
		return strconv.Quote(string(text))
	}
	table, ok := value.(*lua.LTable)
	if !ok {
		return sim.Show(value)
	}
	var parts []string
	for key, item := range plain.Entries(table) {
		if depth == deepest || len(parts) == longest {
			parts = append(parts, "...")
			break
		}
		switch text := literal(item, depth+1); {
		case key == lua.LNumber(len(parts)+1):
			parts = append(parts, text)
		case key.Type() == lua.LTString:
			parts = append(parts, key.String()+" = "+text)
		default:
			parts = append(parts, "["+sim.Show(key)+"] = "+text)
		}
	}
	return braces(parts)
}
