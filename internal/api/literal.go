package api

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

// Literal writes a value much as a script would, and a view with its fields.
func (m *Module) Literal(value lua.LValue) string {
	if view, isView := held(value).(*sim.View); isView && view.Gone(m.world) == nil {
		if text, err := m.State.Call(m.metatables.view.RawGetString("__tostring"), value); err == nil {
			return text.String()
		}
	}
	return literal(value, 0)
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
