package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

// Function is a Go function that scripts can call. It gets nil, bool, float64,
// string, []any for a list and map[string]any for any other table. It may return
// those, other numbers such as entities, and slices and string-keyed maps of them.
type Function func(arguments ...any) (any, error)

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
			if m.world != nil {
				m.world.ArenasMayHaveChanged()
			}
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
