package vm

import lua "github.com/yuin/gopher-lua"

// Fields is a short cut past the __index and __newindex of some userdata, whose
// call frames cost several times the access itself. It must agree with them,
// raise nothing and run no Lua. What it declines goes to the metamethod.
type Fields interface {
	// Get declines by returning Go's nil.
	Get(data *lua.LUserData, key lua.LValue) lua.LValue
	// Set declines by returning false, having changed nothing.
	Set(data *lua.LUserData, key, value lua.LValue) bool
}

// Serve offers each indexing of a userdata to fields first.
func (loop *Loop) Serve(fields Fields) { loop.fields = fields }
