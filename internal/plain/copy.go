package plain

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Copy returns a deep copy of table without whatever is not plain. The error
// names the first such thing by its path from name. O(size).
func Copy(table *lua.LTable, name string) (*lua.LTable, error) {
	var failure error
	refuse := func(where *path, what string) {
		if failure == nil {
			failure = fmt.Errorf("%s %s, but only plain data can be stored: numbers, strings, booleans and tables of them", where, what)
		}
	}
	copies := map[*lua.LTable]*lua.LTable{}
	var work []located
	translate := func(value lua.LValue, parent *path, key lua.LValue) lua.LValue {
		original, ok := value.(*lua.LTable)
		if !ok {
			return value
		}
		if copies[original] == nil {
			copies[original] = sizedLike(original)
			where := &path{parent: parent, key: key, root: name}
			work = append(work, located{original, where})
		}
		return copies[original]
	}
	translate(table, nil, nil)
	for i := 0; i < len(work); i++ {
		from := work[i]
		to := copies[from.table]
		if hasMetatable(from.table) {
			refuse(from.path, "has a metatable")
		}
		for key, value := range Entries(from.table) {
			if what := fault(key, value); what != "" {
				refuse(from.path.child(key), what)
				continue
			}
			vm.Store(to, translate(key, from.path, key), translate(value, from.path, key))
		}
	}
	return copies[table], failure
}

// Clone copies a table that is known to be plain.
func Clone(table *lua.LTable) *lua.LTable {
	clone, _ := Copy(table, "")
	return clone
}

// Holds reports whether plain data can have this entry.
func Holds(key, value lua.LValue) bool { return isPlain(key) && isPlain(value) }

// fault says what keeps an entry from being plain, or "".
func fault(key, value lua.LValue) string {
	switch {
	case !isPlain(value):
		return "is " + Describe(value)
	case !isPlain(key):
		return "has " + Describe(key) + " as its key"
	}
	return ""
}

func hasMetatable(table *lua.LTable) bool {
	return table.Metatable != nil && table.Metatable != lua.LNil
}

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
