// Package paths names the functions and tables that a script's top level leaves
// behind, so that stored data can refer to them in the next version of the script.
//
// A path is a root and then steps, as in weapons.lua:Wand.new<upvalue mt>. A value
// has one path, the first by which [New] finds it. Any path that leads somewhere
// can be followed, so the next version need not prefer the same one.
package paths

import (
	"hash/maphash"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Root is where paths begin.
type Root struct {
	Name  string
	Value lua.LValue
	// Data marks stored data, such as a resource. The tables in it are not code's to name.
	Data bool
	// Library marks a table that is never data, and whose entries are roots already or of no use.
	Library bool
}

// Kind says how a table passes to the next version of a script.
type Kind uint8

// Saved worlds hold these numbers.
const (
	// Data passes as it is.
	Data Kind = iota
	// Changed has a path, but is no longer as the top level left it. It passes as it is.
	Changed
	// Intact gives way to the table at its path, if there is one.
	Intact
	// Class is code, whatever was done to it, and is nothing without the table at its path.
	Class
)

// node is a value's place in the tree of paths.
type node struct {
	parent *node
	key    lua.LValue // the last step, if it is a table's entry
	step   string     // any other last step, or the root's name
	kind   Kind       // of a table, as the top level left it
	sum    uint64     // of an Intact table's entries then
}

// Index has the paths of one version of a script. The nil Index has none.
type Index struct {
	roots map[string]lua.LValue
	nodes map[lua.LValue]*node
	seed  maphash.Seed
	// Registries are the tables with weak keys, in which libraries keep notes on their instances.
	Registries []*lua.LTable
}

// New finds all that can be reached from the roots. A group is explored, breadth
// first, before the next. O(size).
func New(groups ...[]Root) *Index {
	x := &Index{roots: map[string]lua.LValue{}, nodes: map[lua.LValue]*node{}, seed: maphash.MakeSeed()}
	// Whoever else refers to these, they are what they are.
	for _, root := range slices.Concat(groups...) {
		if x.roots[root.Name] = root.Value; root.Library {
			x.nodes[root.Value] = &node{step: root.Name, kind: Class}
		} else if root.Data {
			x.nodes[root.Value] = &node{step: root.Name}
		}
	}
	for _, group := range groups {
		x.explore(group)
	}
	return x
}

func (x *Index) explore(roots []Root) {
	var work []lua.LValue
	add := func(value lua.LValue, n node) {
		if kind := value.Type(); (kind == lua.LTTable || kind == lua.LTFunction || kind == lua.LTUserData) && x.nodes[value] == nil && lua51.Coroutine(value) == nil {
			x.nodes[value], work = new(n), append(work, value)
		}
	}
	for _, root := range roots {
		if add(root.Value, node{step: root.Name, kind: Intact}); root.Data || root.Library {
			work = append(work, root.Value)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		at := x.nodes[work[0]]
		switch value := work[0].(type) {
		case *lua.LFunction:
			for i := 0; !value.IsG && i < len(value.Upvalues); i++ {
				add(value.Upvalues[i].Value(), node{parent: at, step: upvalueStep + value.Proto.DbgUpvalues[i] + ">", kind: Intact})
			}
		case *lua.LTable:
			inner := Intact
			if at.kind == Intact && IsClass(value) {
				at.kind = Class
			} else if at.kind == Intact {
				at.sum = x.sum(value)
			} else if at.kind == Data {
				inner = Data
			}
			for key, item := range vm.Entries(value) {
				if kind := key.Type(); kind == lua.LTString || kind == lua.LTNumber || kind == lua.LTBool {
					if table, ok := item.(*lua.LTable); ok && inner == Data && IsClass(table) {
						add(item, node{parent: at, key: key, kind: Class})
					}
					add(item, node{parent: at, key: key, kind: inner})
				}
			}
			if metatable := Metatable(value); metatable != nil {
				add(metatable, node{parent: at, step: metatableStep, kind: Intact})
				if mode, _ := metatable.RawGetString("__mode").(lua.LString); at.kind != Data && strings.Contains(string(mode), "k") {
					x.Registries = append(x.Registries, value)
				}
			}
		}
	}
}

// Learn gives a path to what stands for a value of a script that is not loaded.
func (x *Index) Learn(value lua.LValue, path string, kind Kind) {
	x.nodes[value] = &node{step: path, kind: kind}
}

// Has reports whether value has a path. O(1).
func (x *Index) Has(value lua.LValue) bool { return x != nil && x.nodes[value] != nil }

// Metatable returns a table's, or nil.
func Metatable(table *lua.LTable) *lua.LTable {
	metatable, _ := table.Metatable.(*lua.LTable)
	return metatable
}

// IsClass reports whether a table looks like a class: it has a metamethod, or keeps
// the metatable of its instances under a name that starts with two underscores.
func IsClass(table *lua.LTable) bool {
	for key, value := range vm.Entries(table) {
		if name, _ := key.(lua.LString); strings.HasPrefix(string(name), "__") {
			inner, isTable := value.(*lua.LTable)
			if value.Type() == lua.LTFunction || isTable && (name == "__index" || inner.RawGetString("__index") != lua.LNil) {
				return true
			}
		}
	}
	return false
}
