package paths

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// The steps that are not keys. An upvalue's name and ">" follow upvalueStep.
const (
	metatableStep = "<metatable>"
	upvalueStep   = "<upvalue "
)

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*`)

// Step writes a key as Lua indexes by it.
func Step(key lua.LValue) string {
	switch key := key.(type) {
	case lua.LString:
		if key != "" && identifier.FindString(string(key)) == string(key) {
			return "." + string(key)
		}
		return "[" + strconv.Quote(string(key)) + "]"
	case lua.LNumber, lua.LBool:
		return "[" + key.String() + "]"
	}
	return fmt.Sprintf("[a %s]", key.Type())
}

// Path returns the path of a value, or "". O(its length).
func (x *Index) Path(value lua.LValue) string {
	if x == nil {
		return ""
	}
	var steps []string
	for n := x.nodes[value]; n != nil; n = n.parent {
		if n.key != nil {
			steps = append(steps, Step(n.key))
		} else {
			steps = append(steps, n.step)
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, "")
}

// Find follows a path, and returns lua.LNil if it leads nowhere. Where a table is
// a key of former, it looks in that key's value instead.
func (x *Index) Find(path string, former map[*lua.LTable]*lua.LTable) lua.LValue {
	if x == nil {
		return lua.LNil
	}
	// A root may hold dots, as a file's name does, so the longest that fits is the one.
	const longestRoot = 4096
	for end := min(len(path), longestRoot); end > 0; end-- {
		value := x.roots[path[:end]]
		if value == nil {
			continue
		}
		for path = path[end:]; path != "" && value != lua.LNil; {
			if table, ok := value.(*lua.LTable); ok && former[table] != nil {
				value = former[table]
			}
			value, path = follow(value, path)
		}
		return value
	}
	return lua.LNil
}

// follow takes the first step of a path, and returns the rest.
func follow(value lua.LValue, path string) (lua.LValue, string) {
	if rest, ok := strings.CutPrefix(path, upvalueStep); ok {
		name, rest, _ := strings.Cut(rest, ">")
		if function, ok := value.(*lua.LFunction); ok && !function.IsG && slices.Contains(function.Proto.DbgUpvalues, name) {
			return function.Upvalues[slices.Index(function.Proto.DbgUpvalues, name)].Value(), rest
		}
	}
	table, isTable := value.(*lua.LTable)
	if !isTable {
		return lua.LNil, ""
	}
	if rest, ok := strings.CutPrefix(path, metatableStep); ok && Metatable(table) != nil {
		return table.Metatable, rest
	}
	if name := identifier.FindString(path[1:]); path[0] == '.' && name != "" {
		return table.RawGetString(name), path[1+len(name):]
	}
	if quoted, err := strconv.QuotedPrefix(path[1:]); path[0] == '[' && err == nil {
		name, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		return table.RawGetString(name), strings.TrimPrefix(path[1+len(quoted):], "]")
	}
	text, rest, _ := strings.Cut(path[1:], "]")
	if number, err := strconv.ParseFloat(text, 64); path[0] == '[' && err == nil {
		return vm.Get(table, lua.LNumber(number)), rest
	}
	if path[0] == '[' && (text == "true" || text == "false") {
		return vm.Get(table, lua.LBool(text == "true")), rest
	}
	return lua.LNil, ""
}
