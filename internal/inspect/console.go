package inspect

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
)

// A console runs lines with the script's declarations in scope by name. What a
// line assigns to a global stays in that scope, out of the script's way.
type console struct {
	// A name is looked up in scope, the declarations, a copy of the script's
	// file-level locals, and the globals, in that order.
	scope, declared, locals *lua.LTable
	lines                   int
}

// ConsoleFile begins the file name of every console line.
const ConsoleFile = "console#"

// openConsole puts each declared thing in scope. A component wins a shared name.
func (m *Lens) openConsole() {
	m.console.locals = inFrontOf(m.State.L.G.Global)
	m.console.declared = inFrontOf(m.console.locals)
	m.console.scope = inFrontOf(m.console.declared)
	for _, handle := range m.Handles {
		if handle.Kind == "component" || m.console.declared.RawGetString(handle.Name) == lua.LNil {
			m.console.declared.RawSetString(handle.Name, handle.Value)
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

// ConsoleVariables implements scene.Lens.
func (m *Lens) ConsoleVariables() (names []string) {
	for key := range plain.Entries(m.console.scope) {
		names = append(names, key.String())
	}
	return names
}

// Shadows implements scene.Lens.
func (m *Lens) Shadows(name string) string {
	advice := ""
	switch {
	case m.console.declared.RawGetString(name) != lua.LNil:
		advice = "what the script declares under that name is unchanged"
	case m.console.locals.RawGetString(name) != lua.LNil:
		advice = "the script's local is unchanged. To change it, edit the script, or make it an ncs.param and set that under Values"
	case m.State.L.G.Global.RawGetString(name) != lua.LNil:
		advice = fmt.Sprintf("the script's global is unchanged. `_G.%s = ...` sets that", name)
	default:
		return ""
	}
	return fmt.Sprintf("%s is the console's own variable until `%[1]s = nil`, and %s", name, advice)
}
