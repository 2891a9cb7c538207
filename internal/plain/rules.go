package plain

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/paths"
)

// Rules says what stored data may hold that is not plain. The zero Rules allow nothing.
type Rules struct {
	// Paths has the functions and metatables that may be stored.
	Paths *paths.Index
	// Loading allows them all, since paths are given only when the top level ends.
	Loading bool
	// Handles allows userdata that has a path, or is [Findable].
	Handles bool
}

// Findable is the value of a userdata that can say how to make it again.
type Findable interface{ Path() string }

func (r Rules) knows(value lua.LValue) bool { return r.Loading || r.Paths.Has(value) }

func (r Rules) allows(value lua.LValue) bool {
	switch value := value.(type) {
	case *lua.LFunction:
		return r.knows(value) && lua51.Coroutine(value) == nil
	case *lua.LUserData:
		_, findable := value.Value.(Findable)
		return r.Handles && (findable || r.Paths.Has(value))
	}
	return isPlain(value)
}

// Path returns the path of a value that the rules allow, or "" if it needs none.
func (r Rules) Path(value lua.LValue) string {
	if data, ok := value.(*lua.LUserData); ok {
		if findable, ok := data.Value.(Findable); ok {
			return findable.Path()
		}
	}
	return r.Paths.Path(value)
}

// fault says what keeps an entry from being stored, or "".
func (r Rules) fault(key, value lua.LValue) string {
	switch {
	case !r.allows(value) && lua51.Coroutine(value) != nil:
		return "is a coroutine (an ncs.task would last)"
	case !r.allows(value):
		return "is " + Describe(value)
	case !r.allows(key):
		return "has " + Describe(key) + " as its key"
	}
	return ""
}

func (r Rules) metatableFault(table *lua.LTable) string {
	if metatable := paths.Metatable(table); metatable != nil && !r.knows(metatable) {
		return "has a metatable"
	}
	return ""
}

func refusal(where *path, what string) error {
	return fmt.Errorf("%s %s, but only plain data can be stored: numbers, strings, booleans and tables of them, "+
		"and functions and metatables that the top level made", where, what)
}

// Check returns an error that names what the rules refuse in value, whose path is
// name. It reads at most budget entries, and none of a table that has a path.
func (r Rules) Check(value lua.LValue, name string, budget int) error {
	if what := r.fault(lua.LNil, value); what != "" {
		return refusal(&path{root: name}, what)
	}
	root, isTable := value.(*lua.LTable)
	if !isTable || r.Paths.Has(root) {
		return nil
	}
	seen, work := map[*lua.LTable]bool{root: true}, []located{{root, &path{root: name}}}
	for ; len(work) > 0; work = work[1:] {
		at := work[0]
		if what := r.metatableFault(at.table); what != "" {
			return refusal(at.path, what)
		}
		for key, value := range Entries(at.table) {
			if budget--; budget < 0 {
				return nil
			}
			if what := r.fault(key, value); what != "" {
				return refusal(at.path.child(key), what)
			}
			for _, part := range [...]lua.LValue{key, value} {
				if table, ok := part.(*lua.LTable); ok && !seen[table] && !r.Paths.Has(table) {
					seen[table], work = true, append(work, located{table, at.path.child(key)})
				}
			}
		}
	}
	return nil
}
