package plain

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"
)

// mostWatched is how many tables Recheck looks at.
const mostWatched = 256

// Compactor frees the keys that gopher-lua remembers after their entries are
// deleted. The dialect does so only when a table gets a new key; this also
// reaches one that was filled and then emptied. Aliases and the order of pairs
// are kept.
type Compactor struct {
	seen                  map[*lua.LTable]bool
	work, nested, watched []*lua.LTable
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
// roots and has many, and returns the number of entries it passed. O(size).
func (c *Compactor) Compact() (entries int) {
	for i := 0; i < len(c.work); i++ {
		dropDeletedKeys(c.work[i], 1)
		entries += c.addNested(c.work[i])
	}
	clear(c.watched)
	c.watched = append(c.watched[:0], c.work[:min(len(c.work), mostWatched)]...)
	clear(c.seen)
	clear(c.work)
	c.work = c.work[:0]
	return entries
}

// addNested uses ForEach, which is quick but in no fixed order. The tables that
// will be watched must be the same in every run, so those are taken in order.
func (c *Compactor) addNested(table *lua.LTable) (entries int) {
	table.ForEach(func(key, value lua.LValue) {
		entries++
		for _, member := range [...]lua.LValue{key, value} {
			if inner, ok := member.(*lua.LTable); ok {
				c.nested = append(c.nested, inner)
			}
		}
	})
	for key, value := range Entries(table) {
		if len(c.nested) == 0 || len(c.work) >= mostWatched {
			break
		}
		c.Add(key)
		c.Add(value)
	}
	for _, inner := range c.nested {
		c.Add(inner)
	}
	clear(c.nested)
	c.nested = c.nested[:0]
	return entries
}

// Recheck is Compact for only the tables that the last one found nearest to its
// roots. Amortized O(1) for each of them and each key deleted.
func (c *Compactor) Recheck() {
	for _, table := range c.watched {
		dropDeletedKeys(table, 1)
	}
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
