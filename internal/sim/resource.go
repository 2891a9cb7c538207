package sim

import (
	"fmt"
	"math/bits"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/plain"
)

// Resource is a declared resource. What its table holds when the top level ends
// is its defaults.
type Resource struct {
	Declaration
	Table *lua.LTable
}

type resourceState struct {
	table, defaults *lua.LTable
	declared        bool
}

// handover moves live tables to a new script. The script's own tables take over
// their contents, so whatever its top level holds on to sees the live data.
type handover struct {
	moved map[*lua.LTable]*lua.LTable // from live tables to the script's
	taken map[*lua.LTable]bool
	pairs [][2]*lua.LTable
	// overrides are what the script puts back once the live data is clean.
	overrides []func()
}

func (h *handover) pair(live, fresh lua.LValue) {
	from, isTable := live.(*lua.LTable)
	to, alsoTable := fresh.(*lua.LTable)
	if isTable && alsoTable && h.moved[from] == nil && !h.taken[to] {
		h.moved[from], h.taken[to] = to, true
		h.pairs = append(h.pairs, [2]*lua.LTable{from, to})
	}
}

// move hands over each pair, and pairs the tables under the same keys in turn.
func (h *handover) move(reset map[*lua.LTable]map[lua.LValue]bool) {
	for i := 0; i < len(h.pairs); i++ {
		live, fresh := h.pairs[i][0], h.pairs[i][1]
		for key, value := range plain.Entries(fresh) {
			if reset[fresh][key] || !plain.Holds(key, value) {
				h.overrides = append(h.overrides, func() { vm.Store(fresh, key, value) })
			} else {
				h.pair(vm.Get(live, key), value)
			}
		}
		metatable := fresh.Metatable
		h.overrides = append(h.overrides, func() { fresh.Metatable = metatable })
		*fresh = *live
	}
}

// adoptDefaults records new defaults, and returns the keys that must take them.
// A default is remembered after its key is no longer declared.
func (r *resourceState) adoptDefaults(defaults *lua.LTable) (reset []lua.LValue) {
	for key, value := range plain.Entries(defaults) {
		if key.Type() == lua.LTTable {
			continue // it has no identity across scripts
		}
		old := vm.Get(r.defaults, key)
		if old == lua.LNil && vm.Get(r.table, key) == lua.LNil || old != lua.LNil && plain.Digest(old) != plain.Digest(value) {
			reset = append(reset, key)
		}
		vm.Store(r.defaults, key, value)
	}
	return reset
}

// commitResources also clears resources and table fields of what belongs to the
// old script. O(size of them all).
func (p *Plan) commitResources() {
	w := p.world
	h := handover{moved: map[*lua.LTable]*lua.LTable{}, taken: map[*lua.LTable]bool{}}
	reset := map[*lua.LTable]map[lua.LValue]bool{}
	for _, resource := range p.script.Resources {
		state := w.resources[resource.Name]
		if state == nil {
			p.note("resource %s is new", resource.Name)
			continue
		}
		if !state.declared {
			p.note("resource %s is back", resource.Name)
		}
		reset[resource.Table] = map[lua.LValue]bool{}
		for _, key := range state.adoptDefaults(plain.Clone(resource.Table)) {
			reset[resource.Table][key] = true
			p.note("resource %s takes the new default of %s", resource.Name, Show(key))
		}
		h.pair(state.table, resource.Table)
	}
	h.move(reset)
	w.compactMask = 0 // the tables that the compactor watches have moved
	warnings := leftOutWarnings{warn: p.script.Warn, occasion: "the reload"}
	scrubber := plain.Scrubber{Moved: h.moved, LeftOut: warnings.add}
	for _, name := range sortedKeys(w.resources) {
		state := w.resources[name]
		state.table, state.declared = scrubber.Scrub(state.table, name), false
	}
	w.scrubTableFields(&scrubber)
	for _, override := range h.overrides {
		override()
	}
	for _, resource := range p.script.Resources {
		if w.resources[resource.Name] == nil {
			w.resources[resource.Name] = &resourceState{table: resource.Table, defaults: plain.Clone(resource.Table)}
		}
		w.resources[resource.Name].declared = true
	}
}

func (w *World) scrubTableFields(scrubber *plain.Scrubber) {
	for _, c := range w.script.Components {
		for _, field := range c.Fields {
			if field.Kind != ecs.Any {
				continue
			}
			name := field.String()
			for _, store := range c.Stored.Stores() {
				column := ecs.Column[any](store, field.Number)
				for row, held := range column {
					if table, own := held.(*lua.LTable); own {
						column[row] = scrubber.Scrub(table, name)
					}
				}
			}
		}
	}
}

// leftOutWarnings reports what is not plain data, up to a screenful.
type leftOutWarnings struct {
	warn     func(string)
	occasion string
	count    int
}

func (l *leftOutWarnings) add(what string) {
	const most = 20
	if l.count++; l.count <= most {
		l.warn(fmt.Sprintf("%s, which %s left out: only plain data carries over", what, l.occasion))
	} else if l.count == most+1 {
		l.warn(l.occasion + " left out more than these")
	}
}

// compactResources frees deleted keys. The larger the resources, the rarer the
// ticks on which it looks for their tables, down to one in 1,024.
func (w *World) compactResources() {
	const entriesPerTick = 64
	if w.Tick&w.compactMask != 0 {
		w.compactor.Recheck()
		return
	}
	for _, resource := range w.script.Resources {
		w.compactor.Add(resource.Table)
	}
	w.compactMask = 1<<bits.Len(uint(w.compactor.Survey()/entriesPerTick)) - 1
}
