package plain

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

const (
	mostWatched = 256 // tables
	// MostSurveyed is the number of entries after which a Survey stops counting.
	MostSurveyed = 1 << 15
)

// Compactor has tables forget their removed keys. The dialect does so only when a
// table gets a new key; this also reaches one that was filled and then emptied.
// When it happens shows in the order of pairs, so recordings depend on it.
type Compactor struct {
	seen          map[*lua.LTable]bool
	work, watched []*lua.LTable
}

// Add makes value a root of the next Survey, if it is a table.
func (c *Compactor) Add(value lua.LValue) {
	if table, ok := value.(*lua.LTable); ok && !c.seen[table] {
		if c.seen == nil {
			c.seen = map[*lua.LTable]bool{}
		}
		c.seen[table] = true
		c.work = append(c.work, table)
	}
}

// Survey compacts the tables nearest to the roots, and returns how many entries
// they have, up to MostSurveyed. Its cost is bounded however large they are.
func (c *Compactor) Survey() (entries int) {
	for i := 0; i < len(c.work) && (entries < MostSurveyed || i < mostWatched); i++ {
		table := c.work[i]
		vm.Forget(table)
		if vm.Size(table) >= 2*MostSurveyed {
			entries = MostSurveyed
		}
		// An array of nils takes time too.
		entries += max(c.addNested(table, MostSurveyed-entries), vm.Size(table)/16)
	}
	clear(c.watched)
	c.watched = append(c.watched[:0], c.work[:min(len(c.work), mostWatched)]...)
	clear(c.seen)
	clear(c.work)
	c.work = c.work[:0]
	return min(entries, MostSurveyed)
}

// addNested goes a little past its budget while there are tables still to watch.
func (c *Compactor) addNested(table *lua.LTable, budget int) (entries int) {
	for key, value := range Entries(table) {
		if entries >= budget && (entries >= mostWatched || len(c.work) >= mostWatched) {
			break
		}
		c.Add(key)
		c.Add(value)
		entries++
	}
	return entries
}

// Recheck compacts the tables that the last Survey found first, without looking
// at their entries. Amortised O(1) for each of them and each key removed.
func (c *Compactor) Recheck() {
	for _, table := range c.watched {
		vm.Forget(table)
	}
}
