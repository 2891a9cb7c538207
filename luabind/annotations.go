package luabind

import _ "embed" // for the annotations

//go:embed ncs.d.lua
var annotations string

// Annotations returns a LuaLS definition file for the whole ncs module, which
// gives editors completion and type checks.
func Annotations() string { return annotations }
