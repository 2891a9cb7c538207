package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

// A console runs lines with the script's declarations in scope by name. What a
// line assigns to a global stays in that scope, out of the script's way.
type console struct {
	// scope falls back on locals, a copy of the script's file-level ones, and that on the globals.
	scope, locals *lua.LTable
	lines         int
}

// ConsoleFile begins the file name of every console line.
const ConsoleFile = "console#"

// openConsole has each function that declares a named thing put it in scope.
func (m *Module) openConsole() {
	m.console.locals = inFrontOf(m.State.L.G.Global)
	scope := inFrontOf(m.console.locals)
	m.console.scope = scope
	for _, kind := range []string{"component", "arena", "resource", "event", "grid", "space"} {
		function := m.ncs.RawGetString(kind).(*lua.LFunction)
		declare := function.GFunction
		function.GFunction = func(l *lua.LState) int {
			results := declare(l)
			if name := l.Get(1); kind == "component" || scope.RawGet(name) == lua.LNil {
				scope.RawSet(name, l.Get(-1))
			}
			return results
		}
	}
}

func inFrontOf(fallback *lua.LTable) *lua.LTable {
	table, metatable := plain.NewTable(0, 0), plain.NewTable(0, 1)
	metatable.RawSetString("__index", fallback)
	table.Metatable = metatable
	return table
}

// Evaluate implements scene.Lens.
func (m *Module) Evaluate(code string) (shown []string, err error) {
	// Functions outlive their line, and find their source by its name.
	m.console.lines++
	name := fmt.Sprintf(ConsoleFile+"%d", m.console.lines)
	chunk, err := m.State.LoadSource(name, []byte("return "+code))
	if err != nil {
		if chunk, err = m.State.LoadSource(name, []byte(code)); err != nil {
			return nil, err
		}
	}
	for _, v := range m.variables {
		if m.State.L.G.Global.RawGetString(v.name) == lua.LNil {
			m.console.locals.RawSetString(v.name, v.read())
		}
	}
	chunk.Env = m.console.scope
	err = m.world.Within("console", func() error {
		results, err := m.State.CallAll(chunk)
		for _, result := range results {
			shown = append(shown, m.showResult(result))
		}
		return err
	})
	return shown, err
}

func (m *Module) showResult(value lua.LValue) string {
	if view, isView := held(value).(*sim.View); isView && view.Gone(m.world) == nil {
		if text, err := m.State.Call(m.metatables.view.RawGetString("__tostring"), value); err == nil {
			return text.String()
		}
	}
	return literal(value, 0)
}
