// Package compile turns the Lua function of a pass into a kernel, and runs it.
//
// The interpreter is the specification: a compiled pass gives the same bits,
// output and errors. What a kernel cannot do, or could not do without an error,
// is a side exit. The lanes before it are committed, the interpreter runs that
// one entity from the start, and the kernel goes on after it.
//
// # Compiling
//
// The compiler walks the syntax tree, inlining every call (call.go). A value
// (value.go) is a register of words with a set of possible kinds. Branches and
// loops split and merge sets of lanes (flow.go, loop.go). Upvalues, globals and
// fields of captured tables are uniforms (uniform.go), read when the pass starts.
// Tables made in the function are variables, key by key (local.go), and what a
// lookup may find is guessed from the heap and checked by each lane (sample.go).
// Fields of the visited entity are variables, stored at the end (view.go).
// Everything else that changes the world or the Lua heap is an effect
// (effect.go), applied in visit order.
//
// If one entity may see another's work (alias.go, dependence.go), the function
// is compiled again for the serial backend, where such writes happen at once and
// a side exit takes them back.
//
// # Running
//
// An [Engine] keeps a few kernels for each function prototype. A run (run.go)
// goes through a pass in waves of batches, on several threads if that pays
// (threads.go). A station (station.go) feeds a batch its columns, in place or
// gathered (feed.go).
//
// To compile another Go function, add it to builtins or iterators (builtin.go).
package compile
