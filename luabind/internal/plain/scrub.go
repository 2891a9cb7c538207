package plain

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"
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
				at.table.RawSet(key, lua.LNil)
				continue
			}
			newKey, newValue := follow(key, at.path, key), follow(value, at.path, key)
			if value.Type() == lua.LTTable && newValue != value || newKey != key {
				at.table.RawSet(key, lua.LNil)
				at.table.RawSet(newKey, newValue)
			}
		}
		// A deleted key is remembered, and could pin the old script.
		dropDeletedKeys(at.table, 0)
	}
	return table
}

// Compactor frees the keys that gopher-lua remembers after their entries are
// deleted. It reuses its memory from one call to the next.
type Compactor struct {
	seen map[*lua.LTable]bool
	work []*lua.LTable
}

// Add makes value a root of the next Compact, if it is a table.
func (c *Compactor) Add(value lua.LValue) {
	if table, ok := value.(*lua.LTable); ok && !c.seen[table] {
		if c.seen == nil {
			c.seen = map[*lua.LTable]bool{}
		}
		c.seen[table] = true
		c.work = append(c.work, table)
	}
}

// Compact frees the deleted keys of each table that can be reached from the
// roots and has many, and returns the number of entries it passed. Aliases and
// the order of pairs are kept. O(size).
func (c *Compactor) Compact() (entries int) {
	for i := 0; i < len(c.work); i++ {
		dropDeletedKeys(c.work[i], 1)
		// Order is of no account here, and ForEach is much quicker than Next.
		c.work[i].ForEach(func(key, value lua.LValue) {
			entries++
			c.Add(key)
			c.Add(value)
		})
	}
	clear(c.seen)
	clear(c.work)
	c.work = c.work[:0]
	return entries
}

var keysField, namesField, othersField = tableField("keys"), tableField("strdict"), tableField("dict")

func tableField(name string) int {
	field, _ := reflect.TypeFor[lua.LTable]().FieldByName(name)
	return field.Index[0]
}

// dropDeletedKeys rebuilds table if it has more than slack deleted keys for each
// live one. gopher-lua offers no count of them, so reflection reads the lengths.
func dropDeletedKeys(table *lua.LTable, slack int) {
	const leeway = 32
	fields := reflect.ValueOf(table).Elem()
	live := fields.Field(namesField).Len() + fields.Field(othersField).Len()
	if fields.Field(keysField).Len()-live <= slack*(live+leeway) {
		return
	}
	fresh := sizedLike(table)
	for key, value := range Entries(table) {
		fresh.RawSet(key, value)
	}
	fresh.Metatable = table.Metatable
	*table = *fresh
}
