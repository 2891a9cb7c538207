package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

var _ = provide(map[string]wrapper{"component": (*Module).declareComponent, "prefab": (*Module).prefab})

func (m *Module) openComponents() {
	opaque := func(owner string, metamethods functions) *lua.LTable {
		return m.class(owner, plain.NewTable(0, 0), metamethods)
	}
	m.metatables.value, m.metatables.prefab = opaque("value", nil), opaque("prefab", nil)
	m.metatables.fieldType, m.metatables.optional = opaque("field type", nil), opaque("optional", nil)
	m.metatables.component = opaque("component", functions{"__call": m.makeValue})
	m.metatables.component.RawSetString("__index", m.function("component", "__index", func(c call) int {
		name := self[*sim.Component](c).Name
		return raise("%s is a component, not one entity's data: read %s from a view, such as ncs.get(e, %s)", name, sim.Show(c.Get(2)), name)
	}))
}

func (m *Module) declareComponent(c call) int {
	component := &sim.Component{Schema: sim.Schema{Declaration: c.declaration()}}
	c = c.about(component.Declaration)
	m.readFields(c, &component.Schema, c.Get(2))
	c.readOptions(c.Get(3), options{
		"storage": func(key string, value lua.LValue) {
			storage := c.text(value, key)
			if component.Sparse = storage == "sparse"; !component.Sparse && storage != "table" {
				c.fail(`storage must be "table" or "sparse", not %q%s`, storage, spell.Hint(storage, []string{"table", "sparse"}))
			}
		},
		"renamed": func(key string, value lua.LValue) {
			for name, former := range plain.Entries(c.table(value, key)) {
				field, err := component.Field(name)
				if err != nil {
					c.fail(`renamed is { new_field = "old_field" }, but %v`, err)
				}
				field.RenamedFrom = c.text(former, "the old name of "+field.Name)
			}
		},
	}, nil)
	if field := component.Find("storage"); field != nil && field.Default.Text == "sparse" && c.Get(3) == lua.LNil {
		m.warnings = append(m.warnings, fmt.Sprintf(`%s: %s has a field named storage; the option goes third, as in ncs.component(%[2]q, {}, { storage = "sparse" })`,
			component.Position, component.Name))
	}
	m.claim(c, "component", component.Declaration)
	m.Components = append(m.Components, component)
	return c.result(userdata(component, m.metatables.component))
}

// valueBox lets a value with a few fields take one allocation.
type valueBox struct {
	data   lua.LUserData
	value  sim.Value
	fields [2]assignment
}

// makeValue is Position{ x = 1 }.
func (m *Module) makeValue(c call) int {
	box := &valueBox{value: sim.Value{Component: self[*sim.Component](c)}}
	c.name = box.value.Component.Name
	for extra := c.GetTop(); extra > 2; extra-- {
		if c.Get(extra) != lua.LNil {
			c.fail("too many arguments; it is %s{ field = value, ... }", c.name)
		}
	}
	if fields := c.Get(2); fields != lua.LNil {
		var err error
		box.value.Fields, err = box.value.Component.Assignments(m.world, c.table(fields, "the fields"), box.fields[:0])
		throw(err)
	}
	box.data = lua.LUserData{Value: &box.value, Metatable: m.metatables.value}
	return c.result(&box.data)
}

// appendValues appends what a component, value or prefab stands for.
func (c call) appendValues(values []sim.Value, given lua.LValue) []sim.Value {
	switch given := held(given).(type) {
	case *sim.Component:
		return append(values, sim.Value{Component: given})
	case *sim.Value:
		return append(values, *given)
	case *sim.Prefab:
		return append(values, given.Values...)
	case *sim.View:
		c.fail("a view is not a value; to copy one, write %s(ncs.fields(view))", given.Component.Name)
	}
	c.expected("each value", "a component, a value such as Position{ x = 1 }, or a prefab", given)
	return nil
}

// valueArguments returns the values from argument first on. They hold until the next call.
func (m *Module) valueArguments(c call, first int) []sim.Value {
	m.values = m.values[:0]
	for i, top := first, c.GetTop(); i <= top; i++ {
		m.values = c.appendValues(m.values, c.Get(i))
	}
	return m.values
}

func (m *Module) prefab(c call) int {
	return c.result(userdata(&sim.Prefab{Values: append([]sim.Value(nil), m.valueArguments(c, 1)...)}, m.metatables.prefab))
}
