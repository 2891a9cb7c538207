package kernel

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/sim"
)

// An Origin is a Uniform or a Lookup, seen as a set of the heap's objects. Every
// object in a lane comes from one, so the compiler knows all that it could be.
type Origin struct {
	// Name is the expression as a script would write it.
	Name string
	// Number is unique within a kernel, and Depth counts the lookups that lead here.
	Number, Depth int
	// Objects is what it yielded when it was last read.
	Objects []lua.LValue
}

// A Source says how a uniform follows from its parent.
type Source uint8

// The sources.
const (
	PassFunction     Source = iota
	Fixed                   // a value that is the same on every run
	Upvalue                 // the Cell numbered Slot
	Environment             // the table of globals
	Indexed                 // Parent[Key]
	RawEntry                // rawget(Parent, Key)
	ParentsMetatable        // that of a table, or nil
	ParentsLength           // that of a table or a string
	Computed                // whatever Compute returns
)

// A Route identifies a uniform.
type Route struct {
	Source      Source
	Parent, Key *Uniform
	Slot        int
	// Identity is a Fixed value, or tells one Computed uniform from another.
	Identity any
}

// A Uniform is a value that is the same for all entities. It is read when a pass
// starts and whenever other code has run in it, and must then still be Like the
// value that the kernel was compiled for.
type Uniform struct {
	Origin
	Route
	Compute func() lua.LValue
	Value   lua.LValue
	Like    Likeness
}

// A Likeness is what compiled code assumes about a uniform: its kind, and for a
// function or a declared thing, which one it is.
type Likeness struct {
	Kinds    Kinds
	Identity any
}

// LikenessOf returns what is assumed of a uniform that holds v.
func LikenessOf(v lua.LValue) Likeness {
	switch v := v.(type) {
	case *lua.LFunction:
		if v.IsG {
			return Likeness{IsObject, v}
		}
		return Likeness{IsObject, v.Proto}
	case *lua.LUserData:
		switch held := v.Value.(type) {
		case *sim.View:
			if held.Component.Stored.Has(held.Entity) { // otherwise using it is an error
				return Likeness{IsView, held.Component}
			}
			return Likeness{IsObject, held.Component}
		case *sim.Record:
			return Likeness{IsObject, held.Schema}
		case *sim.Value, *sim.Prefab:
			return Likeness{IsObject, reflect.TypeOf(held)}
		}
		return Likeness{IsObject, v}
	case *lua.LState:
		return Likeness{IsObject, lua.LTThread}
	}
	return Likeness{Kinds: KindOf(v)}
}

// Load reads the uniform afresh, given that its parent and key have been. It
// fails if that would run Lua code or raise an error.
func (u *Uniform) Load(function *lua.LFunction) (ok bool) {
	ok = true
	switch u.Source {
	case PassFunction:
		u.Value = function
	case Fixed:
		u.Value = u.Identity.(lua.LValue)
	case Upvalue:
		u.Value = Cell{u.Parent.Value.(*lua.LFunction).Upvalues[u.Slot]}
	case Environment:
		u.Value = u.Parent.Value.(*lua.LFunction).Env
	case Computed:
		u.Value = u.Compute()
	case RawEntry:
		u.Value = vm.Get(u.Parent.Value.(*lua.LTable), u.Key.Value)
	case ParentsMetatable:
		u.Value = Metatable(u.Parent.Value)
	case ParentsLength:
		u.Value, ok = lengthOf(u.Parent.Value)
	case Indexed:
		u.Value, ok = index(u.Parent.Value, u.Key.Value)
	}
	if u.Objects = u.Objects[:0]; KindOf(u.Value) == IsObject {
		u.Objects = append(u.Objects, u.Value)
	}
	return ok
}

func lengthOf(v lua.LValue) (length lua.LValue, ok bool) {
	switch v := v.(type) {
	case lua.LString:
		return vm.Integer(len(v)), true
	case *lua.LTable:
		return vm.Integer(vm.Length(v)), true
	}
	return lua.LNil, false
}

// Word returns what a lane holds for the uniform's current value.
func (u *Uniform) Word(pool *Pool) uint64 {
	switch u.Like.Kinds {
	case IsBoolean:
		return ir.Mask(u.Value == lua.LTrue)
	case IsView:
		return EntityWord(Held(u.Value).(*sim.View).Entity)
	}
	return pool.Word(u.Value)
}
