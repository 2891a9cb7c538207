package api

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/api/calls"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

// A wrapper converts a call's arguments, does its work and returns how many results it pushed.
type wrapper func(m *Module, c call) int

// wrappers has the functions of the ncs table itself.
var wrappers = map[string]wrapper{}

// provide adds functions to the ncs table. Each needs a description in package calls.
func provide(members map[string]wrapper) bool {
	maps.Copy(wrappers, members)
	return true
}

type functions map[string]func(call) int

// Name returns the name of a function or method of the module, such as
// "ncs.despawn" or "arena.register_active", or "". Calling a component is
// "component.__call". The methods of a userdata are the raw fields of the table
// under __index in its metatable, as are a grid's width and height. O(1).
func (m *Module) Name(function *lua.LFunction) string { return m.names[function] }

// library makes a table of functions that package calls describes.
func (m *Module) library(owner string, members functions) *lua.LTable {
	checked := functions{}
	for name, body := range members {
		description := calls.Find(owner + "." + name)
		if description == nil {
			panic(owner + "." + name + " has no description in internal/api/calls")
		}
		checked[name] = m.checked(description, body)
	}
	for _, description := range calls.Of(owner) {
		if members[description.Name[len(owner)+1:]] == nil {
			panic(description.Name + " is described, but has no wrapper in internal/api")
		}
	}
	return m.functionTable(owner, checked)
}

// checked puts before body the checks that follow from its description.
func (m *Module) checked(description *calls.Call, body func(call) int) func(call) int {
	switch {
	case description.Declares:
		return func(c call) int { return m.declare(c, description, body) }
	case description.Variadic || description.Surplus == calls.Ignored:
		return body
	}
	return func(c call) int {
		if c.GetTop() > description.Parameters {
			m.refuseSurplus(c, description)
		}
		return body(c)
	}
}

// refuseSurplus fails over arguments that would otherwise be lost in silence.
func (m *Module) refuseSurplus(c call, description *calls.Call) {
	if description.Surplus == calls.NoSecondEntity {
		next, _ := c.Get(description.Parameters + 1).(lua.LNumber)
		if _, another := m.world.EntityNumber(float64(next)); another {
			c.fail("this takes one entity at a time")
		}
		return
	}
	for extra := c.GetTop(); extra > description.Parameters; extra-- {
		if c.Get(extra) != lua.LNil || description.Parameters == 0 {
			c.fail("%s", surplusMessage(description))
		}
	}
}

func surplusMessage(description *calls.Call) string {
	if description.Advice != "" {
		return description.Advice
	}
	return "too many arguments; it is " + description.Signature
}

// functionTable lists functions in an order that is always the same.
func (m *Module) functionTable(owner string, members functions) *lua.LTable {
	table := plain.NewTable(0, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		table.RawSetString(name, m.function(owner, name, members[name]))
	}
	return table
}

func (m *Module) function(owner, name string, body func(call) int) *lua.LFunction {
	shown := owner + ":" + name
	if strings.HasPrefix(owner, "ncs") {
		shown = owner + "." + name
	}
	function := m.State.L.NewFunction(func(l *lua.LState) int {
		if m.loading && owner == "ncs" {
			m.nils.Observe(l, 0)
		} else if m.loading && name == "__call" {
			m.nils.Observe(l, 1)
		}
		return body(call{l, shown})
	})
	m.names[function] = owner + "." + name
	return function
}

// metatable is hidden from scripts, so its metamethods can trust their first argument.
func (m *Module) metatable(owner string, metamethods functions) *lua.LTable {
	table := m.functionTable(owner, metamethods)
	table.RawSetString("__metatable", lua.LString(owner))
	return table
}

// class is the metatable of a kind of userdata with these members.
func (m *Module) class(owner string, members *lua.LTable, metamethods functions) *lua.LTable {
	members.Metatable = m.metatable(owner, functions{"__index": func(c call) int {
		key := c.Get(2)
		return raise("this %s has no %s%s", owner, sim.Show(key), spell.Hint(key.String(), keysOf(members)))
	}})
	all := functions{
		"__tostring": func(c call) int { return c.result(lua.LString(plain.Describe(c.Get(1)))) },
		"__newindex": func(c call) int { return raise("cannot assign to %s of %s", sim.Show(c.Get(2)), sim.Show(c.Get(1))) },
	}
	maps.Copy(all, metamethods)
	table := m.metatable(owner, all)
	table.RawSetString("__index", members)
	if first, _ := members.Next(lua.LNil); first != lua.LNil {
		m.members[table] = members
	}
	return table
}

func userdata(value any, metatable *lua.LTable) *lua.LUserData {
	return &lua.LUserData{Value: value, Metatable: metatable}
}

func keysOf(table *lua.LTable) (names []string) {
	for key := range plain.Entries(table) {
		names = append(names, key.String())
	}
	return names
}
