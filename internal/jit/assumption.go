package jit

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// After this many restarts an entry assumes only functions and userdata, and after twice as many nothing.
const patience = 10

// A place is a named variable: a field of a table, or an upvalue. One without an
// owner stands for all of that name.
type place struct {
	owner unsafe.Pointer
	name  string
	sort  placeSort
}

type placeSort uint8

const (
	tableField placeSort = iota
	upvalueVariable
	// property is something that generated code never sets, such as an environment.
	property
)

func (p place) anyOwner() place { return place{name: p.name, sort: p.sort} }

// An assumption is that a place keeps its value, so that code can take it for a constant.
//
// Generated code never breaks one: compiling a store discards the units that it
// might mislead. Anything else that may assign starts a new epoch, and a unit
// checks its assumptions before it goes on in one.
type assumption struct {
	place
	holds func() bool
}

// assume returns what a place holds as a constant, or nil if that is not safe.
func (c *compiler) assume(p place, read func() lua.LValue) *value {
	now := read()
	if c.entry.restarts >= patience && kindOf(now) < function && p.sort != property || !c.rely(p, func() bool { return read() == now }) {
		return nil
	}
	return constant(now)
}

// rely reports whether the code may take for granted something that holds now.
func (c *compiler) rely(p place, holds func() bool) bool {
	if c.volatile[p] || c.volatile[p.anyOwner()] || c.entry.restarts >= 2*patience {
		return false
	}
	if !c.assumes(p) {
		if !c.assumes(p.anyOwner()) {
			c.assumers[p.anyOwner()] = append(c.assumers[p.anyOwner()], c.unit)
		}
		c.assumptions = append(c.assumptions, assumption{p, holds})
	}
	return true
}

func (u *unit) assumes(p place) bool {
	return slices.ContainsFunc(u.assumptions, func(a assumption) bool { return a.place == p || a.anyOwner() == p })
}

// isAssumed reports whether any unit relies on a place.
func (e *Engine) isAssumed(p place) bool {
	return slices.ContainsFunc(e.assumers[p.anyOwner()], func(u *unit) bool { return u.assumes(p) })
}

// willAssign must come before the code of a store.
func (c *compiler) willAssign(p place) {
	c.volatile[p] = true
	for _, u := range slices.Clone(c.assumers[p.anyOwner()]) {
		if u.assumes(p) {
			u.discard()
		}
	}
	if c.discarded {
		panic(abandoned)
	}
}

// isValid reports whether the unit may run now.
func (u *unit) isValid() bool {
	if u.checked != u.loop.Epoch && !u.discarded {
		u.check()
	}
	return !u.discarded
}

func (u *unit) check() {
	u.checked = u.loop.Epoch
	holds := u.world == u.module.World()
	for i := range u.assumptions {
		if a := &u.assumptions[i]; !a.holds() {
			u.volatile[a.place], holds = true, false
		}
	}
	if !holds {
		u.discard()
	}
}

func (u *unit) withdrawAssumptions() {
	for _, a := range u.assumptions {
		u.assumers[a.anyOwner()] = slices.DeleteFunc(u.assumers[a.anyOwner()], func(other *unit) bool { return other == u })
	}
}
