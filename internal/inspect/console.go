package inspect

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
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

// openConsole puts each declared thing in scope. A component wins a shared name.
func (m *Lens) openConsole() {
	m.console.locals = inFrontOf(m.State.L.G.Global)
	m.console.scope = inFrontOf(m.console.locals)
	for _, handle := range m.Handles {
		if handle.Kind == "component" || m.console.scope.RawGetString(handle.Name) == lua.LNil {
			m.console.scope.RawSetString(handle.Name, handle.Value)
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
func (m *Lens) Evaluate(code string) (shown []string, err error) {
	// Functions outlive their line, and find their source by its name.
	m.console.lines++
	name := fmt.Sprintf(ConsoleFile+"%d", m.console.lines)
	chunk, err := m.State.LoadSource(name, []byte("return "+code))
	if err != nil {
		if chunk, err = m.State.LoadSource(name, []byte(code)); err != nil {
			return nil, err
		}
	}
	for name, value := range m.Variables {
		if m.State.L.G.Global.RawGetString(name) == lua.LNil {
			m.console.locals.RawSetString(name, value)
		}
	}
	chunk.Env = m.console.scope
	err = m.World().Within("console", func() error {
		results, err := m.State.CallAll(chunk)
		for _, result := range results {
			shown = append(shown, m.Literal(result))
		}
		return err
	})
	return shown, err
}
