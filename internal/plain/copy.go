package plain

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/paths"
)

// Copy returns a deep copy of table, which shares its functions, metatables and
// classes. It leaves out what rules refuse, and the error names the first such
// thing by its path from name. O(size).
func Copy(table *lua.LTable, name string, rules Rules) (*lua.LTable, error) {
	var failure error
	copies := map[*lua.LTable]*lua.LTable{}
	var work []located
	translate := func(value lua.LValue, parent *path, key lua.LValue) lua.LValue {
		original, ok := value.(*lua.LTable)
		if !ok || parent != nil && rules.knows(original) && paths.IsClass(original) {
			return value
		}
		if copies[original] == nil {
			copies[original] = sizedLike(original)
			work = append(work, located{original, &path{parent: parent, key: key, root: name}})
		}
		return copies[original]
	}
	translate(table, nil, nil)
	for i := 0; i < len(work); i++ {
		from := work[i]
		to := copies[from.table]
		if what := rules.metatableFault(from.table); what == "" {
			to.Metatable = from.table.Metatable
		} else if failure == nil {
			failure = refusal(from.path, what)
		}
		for key, value := range Entries(from.table) {
			if what := rules.fault(key, value); what == "" {
				vm.Store(to, translate(key, from.path, key), translate(value, from.path, key))
			} else if failure == nil {
				failure = refusal(from.path.child(key), what)
			}
		}
	}
	return copies[table], failure
}

// Clone copies a table that is known to be fit for storing.
func Clone(table *lua.LTable) *lua.LTable {
	clone, _ := Copy(table, "", Rules{Loading: true})
	return clone
}

// Holds reports whether plain data can have this entry.
func Holds(key, value lua.LValue) bool { return isPlain(key) && isPlain(value) }

// sizedLike returns an empty table with room for table's list and names.
func sizedLike(table *lua.LTable) *lua.LTable {
	var size size
	for key := range Entries(table) {
		size.count(key)
	}
	return NewTable(size.items, size.names)
}

// size measures a table from its keys, in the order of pairs.
type size struct{ items, names int }

func (s *size) count(key lua.LValue) {
	if key.Type() == lua.LTString {
		s.names++
	} else if key == lua.LNumber(s.items+1) {
		s.items++
	}
}
