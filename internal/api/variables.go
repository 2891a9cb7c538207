package api

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
)

// variable is a file-level local or a global, as the top level left it.
type variable struct {
	name    string
	read    func() lua.LValue
	initial lua.LValue
	digest  uint64
}

// keptTables are those whose changes a reload does not lose.
func (m *Module) keptTables() map[*lua.LTable]bool {
	kept := map[*lua.LTable]bool{m.ncs: true, m.State.L.G.Global: true}
	for _, resource := range m.Resources {
		plain.Collect(resource.Table, kept)
	}
	return kept
}

// Variables yields the name and present value of each global and file-level
// local that the top level left within reach of a function.
func (m *Module) Variables(yield func(string, lua.LValue) bool) {
	for _, v := range m.variables {
		if !yield(v.name, v.read()) {
			return
		}
	}
}

// RunTime lists the functions that run between one reload and the next.
func (m *Module) RunTime() (functions []*lua.LFunction) {
	for _, s := range m.Systems {
		if functions = append(functions, s.Function); s.When != nil {
			functions = append(functions, s.When)
		}
	}
	for _, startup := range m.Startups {
		functions = append(functions, startup.Function)
	}
	return functions
}

// recordVariables finds the globals, and the locals that the script's functions can reach.
func (m *Module) recordVariables() {
	m.kept = m.keptTables()
	kept := m.kept
	var work []lua.LValue
	record := func(name string, read func() lua.LValue) {
		m.variables = append(m.variables, variable{name, read, read(), plain.DigestWithout(read(), kept)})
		work = append(work, read())
	}
	globals := m.State.L.G.Global
	for key := range plain.Entries(globals) {
		if key != lua.LString("package") {
			record(key.String(), func() lua.LValue { return globals.RawGet(key) })
		}
	}
	for _, function := range m.RunTime() {
		work = append(work, function)
	}
	for _, routine := range m.Shutdowns {
		work = append(work, routine.Function)
	}
	seen := map[any]bool{}
	for i := 0; i < len(work); i++ {
		switch value := work[i].(type) {
		case *lua.LFunction:
			for n, upvalue := range value.Upvalues {
				if !value.IsG && !seen[upvalue] {
					seen[upvalue] = true
					record(value.Proto.DbgUpvalues[n], upvalue.Value)
				}
			}
		case *lua.LTable:
			if !kept[value] && !seen[value] {
				seen[value] = true
				for _, member := range plain.Entries(value) {
					if kind := member.Type(); kind == lua.LTFunction || kind == lua.LTTable {
						work = append(work, member)
					}
				}
			}
		}
	}
}

// ChangedVariables names the file-level locals and globals that no longer hold
// what the top level gave them. O(their size).
func (m *Module) ChangedVariables() (names []string) {
	kept, known := m.kept, map[string]bool{"package": true}
	for _, v := range m.variables {
		known[v.name] = true
		now := v.read()
		if plain.DigestWithout(now, kept) != v.digest || now.Type() != lua.LTNumber && now != v.initial {
			names = append(names, v.name)
		}
	}
	for key := range plain.Entries(m.State.L.G.Global) {
		if !known[key.String()] {
			names = append(names, key.String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
