package sim

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
)

// Cursor is the function that a for loop over matches, members or neighbours
// calls. Generated code knows one by its Upvalues, and then uses Next itself.
type Cursor struct {
	lua.LFunction
	// Query is nil for an arena's members.
	Query *Query
	// HasOffsets is set for neighbours, whose Next sets DX and DY.
	HasOffsets bool
	DX, DY     float64
	// Next returns 0 at the end.
	Next func(*Cursor) ecs.Entity
}

// cursorMark is an empty list at an address that no other has.
var cursorMark = make([]*lua.Upvalue, 0, 1)

// Function returns the cursor as a Lua function that runs body.
func (c *Cursor) Function(l *lua.LState, body lua.LGFunction) *lua.LFunction {
	c.LFunction = lua.LFunction{IsG: true, Env: l.Env, GFunction: body, Upvalues: cursorMark}
	return &c.LFunction
}

// CursorOf returns nil for any other function.
func CursorOf(function *lua.LFunction) *Cursor {
	if unsafe.SliceData(function.Upvalues) != unsafe.SliceData(cursorMark) {
		return nil
	}
	return (*Cursor)(unsafe.Pointer(function)) // only a Cursor's first field has the mark
}

// HasPlainViews reports whether none of its views is optional.
func (c *Cursor) HasPlainViews() bool {
	return !slices.ContainsFunc(c.Views(), func(p Parameter) bool { return p.Role != ViewRole })
}

// Views lists the components that follow the entity and any offsets.
func (c *Cursor) Views() []Parameter {
	switch {
	case c.Query == nil:
		return nil
	case c.HasOffsets:
		return c.Query.Views[1:]
	}
	return c.Query.Views
}
