package sim

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/spatial"
)

// A bookmark is what it takes to return a script's declarations to how its top level left them.
type bookmark struct {
	tables  map[*lua.LTable]*lua.LTable // a shallow copy of each that the resources lead to
	queries []*Query                    // compiled since
}

// AllowLeaving must be called before any function of the script has run in w.
func (w *Simulation) AllowLeaving() {
	reached := map[*lua.LTable]bool{}
	for _, resource := range w.script.Resources {
		plain.Collect(resource.Table, reached)
	}
	w.bookmark = &bookmark{tables: map[*lua.LTable]*lua.LTable{}}
	for table := range reached {
		w.bookmark.tables[table] = shallowCopy(table)
	}
}

func shallowCopy(table *lua.LTable) *lua.LTable {
	result := plain.NewTable(0, 0)
	result.Metatable = table.Metatable
	for key, value := range plain.Entries(table) {
		vm.Store(result, key, value)
	}
	return result
}

// Leave moves the script to another world, without a new Lua state. This is how a
// test goes on running through a load or a restart. Unless it fails, w is of no more use.
func (w *Simulation) Leave(next *Simulation) error {
	if _, err := next.Prepare(w.script); err != nil {
		return err
	}
	for table, image := range w.bookmark.tables {
		*table = *shallowCopy(image)
	}
	for _, q := range w.bookmark.queries {
		q.compiled, q.clustered, q.since, q.upcoming, q.listed = nil, nil, 0, upcoming{}, nil
	}
	for _, g := range w.script.Grids {
		g.Cells = spatial.NewGrid(g.Cells.Source())
	}
	for _, c := range w.script.Components {
		for _, field := range c.Fields {
			field.spaces = nil
		}
	}
	plan, _ := next.Prepare(w.script) // as above, but with the grids as their sources have them
	plan.Commit()
	next.bookmark = &bookmark{tables: w.bookmark.tables}
	return nil
}
