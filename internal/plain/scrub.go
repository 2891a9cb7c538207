package plain

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/paths"
)

// Scrubber passes data to a new script in place, with every alias in it intact.
// Objects give way to what that script has at their paths, and the rest that is
// not plain is removed.
type Scrubber struct {
	// Rules has the paths of the old script.
	Rules
	// Find returns the new script's value at a path, or lua.LNil.
	Find func(path string) lua.LValue
	// Moved sends references to a table to its successor.
	Moved map[*lua.LTable]*lua.LTable
	// Survey is of the old script's paths.
	Survey *paths.Survey
	// LeftOut gets the path and nature of each thing removed.
	LeftOut func(what string)
	// Stale gets that of each table that stays as data, since its path is gone.
	Stale func(what string)

	seen  map[*lua.LTable]bool
	found map[lua.LValue]lua.LValue
	work  []located
}

// Scrub cleans all that can be reached from value, whose path is name. It returns
// the value or its successor, or nil if it is left out. O(size).
func (s *Scrubber) Scrub(value lua.LValue, name string) lua.LValue {
	if s.seen == nil {
		s.seen, s.found = map[*lua.LTable]bool{}, map[lua.LValue]lua.LValue{}
	}
	if what := s.fault(lua.LNil, value); what != "" {
		s.LeftOut(name + " " + what)
		return nil
	}
	value = s.follow(value, path{root: name})
	for i := 0; i < len(s.work); i++ {
		s.clean(s.work[i])
	}
	s.work = s.work[:0]
	return value
}

// Kept reports whether a table, or its successor, has passed as data so far.
func (s *Scrubber) Kept(table *lua.LTable) bool { return s.seen[table] || s.seen[s.Moved[table]] }

func (s *Scrubber) clean(at located) {
	if metatable := paths.Metatable(at.table); metatable != nil {
		at.table.Metatable = s.metatable(metatable, at.path)
	}
	for key, value := range Entries(at.table) {
		if what := s.fault(key, value); what != "" {
			s.LeftOut(at.path.child(key).String() + " " + what)
			vm.Store(at.table, key, lua.LNil)
			continue
		}
		where := path{parent: at.path, key: key}
		switch newKey, newValue := s.follow(key, where), s.follow(value, where); {
		case newKey == nil || newValue == nil:
			vm.Store(at.table, key, lua.LNil)
		case newKey != key:
			// It is stored after the loop, which must not meet the new script's values.
			vm.Store(at.table, key, lua.LNil)
			defer vm.Store(at.table, newKey, newValue)
		case value.Type() != lua.LTNumber && newValue != value:
			vm.Store(at.table, key, newValue)
		}
	}
	// A deleted key is remembered, and could pin the old script.
	vm.Compact(at.table)
}

// follow returns what takes the place of a value that the rules allow, or nil.
func (s *Scrubber) follow(value lua.LValue, where path) lua.LValue {
	table, isTable := value.(*lua.LTable)
	if !isTable && isPlain(value) {
		return value
	}
	kind := paths.Class
	if successor := s.Moved[table]; successor != nil {
		table, kind = successor, paths.Data
	} else if isTable {
		kind = s.Survey.Kind(table)
	}
	if kind >= paths.Intact {
		if successor := s.successor(value); successor != nil {
			return successor
		}
		what := fmt.Sprintf("%s is %s that is no longer at %s", new(where), Describe(value), s.Path(value))
		if kind == paths.Class {
			s.LeftOut(what)
			return nil
		}
		if !s.seen[table] {
			s.Stale(what)
		}
	}
	if !s.seen[table] {
		s.seen[table], s.work = true, append(s.work, located{table, new(where)})
	}
	return table
}

// successor returns the new script's value at the path of old, or nil.
func (s *Scrubber) successor(old lua.LValue) lua.LValue {
	successor, known := s.found[old]
	if !known {
		if successor = s.Find(s.Path(old)); successor.Type() != old.Type() {
			successor = nil
		}
		s.found[old] = successor
	}
	return successor
}

func (s *Scrubber) metatable(old *lua.LTable, holder *path) lua.LValue {
	if !s.knows(old) {
		s.LeftOut(holder.String() + " has a metatable")
		return lua.LNil
	}
	successor, _ := s.successor(old).(*lua.LTable)
	if successor == nil {
		s.LeftOut(fmt.Sprintf("%s has a metatable that is no longer at %s", holder, s.Path(old)))
		return lua.LNil
	}
	// Many classes set their __index in their constructor, which the new script may not have called.
	if old.RawGetString("__index") == old && successor.RawGetString("__index") == lua.LNil {
		successor.RawSetString("__index", successor)
	}
	return successor
}
