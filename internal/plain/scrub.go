package plain

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Scrubber makes tables plain in place, so that they can pass to a new script
// with every alias between them intact.
type Scrubber struct {
	// Moved sends references to a table to its successor.
	Moved map[*lua.LTable]*lua.LTable
	// LeftOut gets the path and nature of each thing removed.
	LeftOut func(what string)

	seen map[*lua.LTable]bool
}

// Scrub cleans all that can be reached from table, whose path is name, and
// returns the table or its successor. O(size).
func (s *Scrubber) Scrub(table *lua.LTable, name string) *lua.LTable {
	if s.seen == nil {
		s.seen = map[*lua.LTable]bool{}
	}
	var work []located
	follow := func(value lua.LValue, parent *path, key lua.LValue) lua.LValue {
		next, ok := value.(*lua.LTable)
		if !ok {
			return value
		}
		if successor := s.Moved[next]; successor != nil {
			next = successor
		}
		if !s.seen[next] {
			s.seen[next] = true
			work = append(work, located{next, &path{parent: parent, key: key, root: name}})
		}
		return next
	}
	table = follow(table, nil, nil).(*lua.LTable)
	for i := 0; i < len(work); i++ {
		at := work[i]
		if hasMetatable(at.table) {
			s.LeftOut(at.path.String() + " has a metatable")
			at.table.Metatable = lua.LNil
		}
		for key, value := range Entries(at.table) {
			if what := fault(key, value); what != "" {
				s.LeftOut(at.path.child(key).String() + " " + what)
				vm.Store(at.table, key, lua.LNil)
				continue
			}
			newKey, newValue := follow(key, at.path, key), follow(value, at.path, key)
			if value.Type() == lua.LTTable && newValue != value || newKey != key {
				vm.Store(at.table, key, lua.LNil)
				vm.Store(at.table, newKey, newValue)
			}
		}
		// A deleted key is remembered, and could pin the old script.
		vm.Compact(at.table)
	}
	return table
}
