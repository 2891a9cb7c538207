// Package frontend translates the Lua function of a pass into a kernel of the
// vector tier. It knows no processor and runs nothing.
//
// The interpreter is the specification: a kernel gives the same bits, output and
// errors. What it cannot do, or could not do without an error, is an exit, at which
// that one entity is left to scalar code. If every entity would exit, or one might
// see another's work (dependence.go), the function is refused.
//
// The [Compiler] is an abstract interpreter. It walks the syntax tree once, with a
// [Value] for all lanes where the interpreter has one value, and inlines every call
// (call.go). Branches and loops split and merge sets of lanes (flow.go, loop.go).
// What a name may stand for is compiled in one of these ways:
//
//   - Locals are values of the IR, and so are the visited entity's fields, which
//     are stored at the end (view.go).
//   - A table or closure made in the function is replaced by its parts, and never
//     allocated (local.go).
//   - Upvalues, globals and their entries are read once for the pass (uniform.go).
//   - A table that lanes index differently is flattened to arrays (lookup.go).
//   - Any change beyond the entity's own numbers is an effect (effect.go).
//
// Lua's base library is part of this package. Other Go functions are compiled by
// the [Library] that it is given.
package frontend
