// Package plain handles plain Lua data: nil, booleans, numbers, strings and
// tables of them, with any sharing and cycles. A gopher-lua table belongs to no
// Lua state, so plain data can outlive the script that made it. Every walk here
// keeps its own work list, and so copes with any depth.
//
// Stored data may also hold objects: functions and metatables that have a path
// (see package paths), which stand for what the next script has there.
package plain

import (
	"iter"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/paths"
)

// NewTable returns an empty table with room for so many list items and names.
func NewTable(items, names int) *lua.LTable { return vm.NewTable(items, names) }

// Entries yields a table's keys and values in the order of pairs.
func Entries(table *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] { return vm.Entries(table) }

// Number returns the one zero or the one NaN for any other, and x otherwise.
func Number(x float64) float64 {
	if x != x {
		return math.NaN()
	}
	if x == 0 {
		return 0
	}
	return x
}

// isPlain reports whether value's own type is plain, whatever it may hold.
func isPlain(value lua.LValue) bool {
	switch value.(type) {
	case *lua.LNilType, lua.LBool, lua.LNumber, lua.LString, *lua.LTable:
		return true
	}
	return false
}

// Describe names the kind of a value, such as "a function".
func Describe(value lua.LValue) string {
	switch value := value.(type) {
	case *lua.LState:
		return "a coroutine"
	case *lua.LUserData:
		if described, ok := value.Value.(interface{ Describe() string }); ok {
			return described.Describe()
		}
	}
	return "a " + value.Type().String()
}

// path is the way from a root to a table. It becomes text only for a message.
type path struct {
	parent *path
	key    lua.LValue
	root   string
}

func (p *path) child(key lua.LValue) *path { return &path{parent: p, key: key} }

func (p *path) String() string {
	const longest = 24
	text := ""
	for depth := 0; p.parent != nil; p, depth = p.parent, depth+1 {
		if depth < longest {
			text = paths.Step(p.key) + text
		} else if depth == longest {
			text = ".." + text
		}
	}
	return p.root + text
}

// located is a table that a walk has still to visit.
type located struct {
	table *lua.LTable
	path  *path
}
