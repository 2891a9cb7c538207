package sim

import (
	"cmp"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/paths"
	"github.com/ncsrun/ncs/internal/plain"
)

// handover moves live tables to a new script. The script's own tables take over
// their contents, so whatever its top level holds on to sees the live data.
type handover struct {
	old  *paths.Survey
	next *paths.Index

	moved map[*lua.LTable]*lua.LTable // from live tables to the script's
	// former has what each of the script's tables held before, since paths lead through that.
	former map[*lua.LTable]*lua.LTable
	pairs  []tablePair
	// overrides are what the script puts back once the live data is clean.
	overrides []func()
}

type tablePair struct {
	live, fresh *lua.LTable
	reset       map[lua.LValue]bool // of a resource's own table: the keys that take their defaults
}

func (h *handover) pair(live, fresh lua.LValue, reset map[lua.LValue]bool) {
	from, isTable := live.(*lua.LTable)
	to, alsoTable := fresh.(*lua.LTable)
	if !isTable || !alsoTable || h.moved[from] != nil || h.former[to] != nil {
		return
	}
	// One that passes by its path has its successor, and none may overwrite a class, or another's namesake.
	if kind := h.old.Kind(from); reset == nil && h.next != nil && (kind >= paths.Intact || paths.IsClass(to) || kind == paths.Changed && h.find(h.old.Path(from)) != to) {
		return
	}
	h.moved[from], h.former[to] = to, new(*to)
	h.pairs = append(h.pairs, tablePair{from, to, reset})
}

func (h *handover) find(path string) lua.LValue { return h.next.Find(path, h.former) }

// move hands over each pair, and pairs the tables under the same keys in turn.
func (h *handover) move() {
	for i := 0; i < len(h.pairs); i++ {
		live, fresh, reset := h.pairs[i].live, h.pairs[i].fresh, h.pairs[i].reset
		for key, value := range plain.Entries(fresh) {
			isObject := h.next != nil && plain.Holds(key, lua.LNil) && value.Type() == lua.LTFunction
			switch {
			case reset[key] || !isObject && !plain.Holds(key, value):
				h.overrides = append(h.overrides, func() { vm.Store(fresh, key, value) })
			case !isObject:
				h.pair(vm.Get(live, key), value, nil)
			case reset == nil || vm.Get(live, key) != lua.LNil:
				h.overrides = append(h.overrides, func() { vm.Store(fresh, key, cmp.Or(notNil(vm.Get(fresh, key)), value)) })
			}
		}
		metatable := fresh.Metatable
		h.overrides = append(h.overrides, func() { fresh.Metatable = cmp.Or(notNil(fresh.Metatable), metatable) })
		*fresh = *live
	}
}

func notNil(value lua.LValue) lua.LValue {
	if value == lua.LNil {
		return nil
	}
	return value
}

// adoptDefaults records new defaults, and returns the keys that must take them.
// A default is remembered after its key is no longer declared.
func (r *resourceState) adoptDefaults(defaults *lua.LTable) (reset []lua.LValue) {
	for key, value := range plain.Entries(defaults) {
		if !isScalar(key) {
			continue // it has no identity across scripts
		}
		if old := vm.Get(r.defaults, key); old == lua.LNil && vm.Get(r.table, key) == lua.LNil || old != lua.LNil && !sameDefault(old, value) {
			reset = append(reset, key)
		}
		vm.Store(r.defaults, key, value)
	}
	return reset
}

// sameDefault is given an old default whose objects are already the new script's.
func sameDefault(old, next lua.LValue) bool {
	was, wasTable := old.(*lua.LTable)
	is, isTable := next.(*lua.LTable)
	switch {
	case old.Type() == lua.LTFunction, wasTable && paths.IsClass(was):
		return old == next
	case wasTable && isTable && paths.Metatable(was) != nil && was.Metatable != is.Metatable:
		return false
	}
	return plain.DigestData(old) == plain.DigestData(next)
}

// commitData passes resources, table fields, events and tasks to the new script,
// without what belongs to the old one. O(size of them all).
func (p *Migration) commitData() {
	w := p.world
	h := &handover{
		old: &paths.Survey{Index: w.script.Paths}, next: p.script.Paths,
		moved: map[*lua.LTable]*lua.LTable{}, former: map[*lua.LTable]*lua.LTable{},
	}
	warnings, quiet := leftOutWarnings{warn: p.script.Warn, occasion: "the reload"}, func(string) {}
	scrubber := plain.Scrubber{
		Rules: plain.Rules{Paths: w.script.Paths}, Survey: h.old, Moved: h.moved, LeftOut: quiet, Stale: quiet,
		Find: func(path string) lua.LValue { return cmp.Or(p.findView(path), h.find(path)) },
	}
	for _, state := range w.resources {
		scrubber.Scrub(state.defaults, "")
	}
	p.pairResources(h)
	h.move()
	w.compactMask = 0 // the tables that the compactor watches have moved

	scrubber.LeftOut, scrubber.Stale = warnings.add, warnings.addStale
	for _, name := range sortedKeys(w.resources) {
		state := w.resources[name]
		state.table, state.declared = scrubTable(&scrubber, state.table, name), false
	}
	w.scrubTableFields(&scrubber)
	w.scrubEvents(&scrubber)
	scrubber.Handles = true
	p.commitTasks(&scrubber)
	w.carryRegistrations(&scrubber)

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

func (p *Migration) pairResources(h *handover) {
	for _, resource := range p.script.Resources {
		state := p.world.resources[resource.Name]
		if state == nil {
			p.note("resource %s is new", resource.Name)
			continue
		}
		if !state.declared {
			p.note("resource %s is back", resource.Name)
		}
		reset := map[lua.LValue]bool{}
		for _, key := range state.adoptDefaults(plain.Clone(resource.Table)) {
			reset[key] = true
			p.note("resource %s takes the new default of %s", resource.Name, Show(key))
		}
		h.pair(state.table, resource.Table, reset)
	}
}

// findView returns the new script's view at a path, or nil.
func (p *Migration) findView(path string) lua.LValue {
	var name string
	var e ecs.Entity
	if _, err := fmt.Sscanf(path, viewPath, &name, &e); err != nil {
		return nil
	}
	for _, component := range p.script.Components {
		if component.Name == name {
			return p.script.Interpreter.NewView(component, e)
		}
	}
	return nil
}
