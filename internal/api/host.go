package api

import (
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

var _ = provide(map[string]wrapper{"hosted": func(m *Module, c call) int {
	return c.result(lua.LBool(m.options.Functions[c.text(c.Get(1), "the name")] != nil))
}})

// Function is luabind.Function.
type Function func(arguments ...any) (any, error)

// AdmitHostCode prepares the state for Go code that uses gopher-lua's own API.
func (m *Module) AdmitHostCode() { m.State.AdmitHostCode(m.afterHostCode) }

func (m *Module) afterHostCode() {
	if m.world != nil {
		m.world.ArenasMayHaveChanged()
	}
}

func (m *Module) openModules() {
	for _, name := range slices.Sorted(maps.Keys(m.options.Modules)) {
		m.AdmitHostCode()
		m.State.L.PreloadModule(name, m.options.Modules[name])
	}
}

// hostFunctions makes ncs.host.
func (m *Module) hostFunctions() *lua.LTable {
	members := functions{}
	for name, function := range m.options.Functions {
		members[name] = func(c call) int {
			arguments := make([]any, c.GetTop())
			for i := range arguments {
				var err error
				arguments[i], err = plain.ToGo(c.Get(i + 1))
				c.check(err)
			}
			result, err := callHost(function, arguments)
			m.afterHostCode()
			c.check(err)
			return c.fromGo(result)
		}
	}
	table := m.functionTable("ncs.host", members)
	table.Metatable = m.metatable("ncs.host", functions{"__index": func(c call) int {
		return raise("the host program has no function %s%s", sim.Show(c.Get(2)), spell.Hint(c.Get(2).String(), keysOf(table)))
	}})
	return table
}

func callHost(function Function, arguments []any) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the Go function panicked: %v", cause)
		}
	}()
	return function(arguments...)
}
