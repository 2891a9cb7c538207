// Package jit turns hot Lua into scalar machine code: functions, loops, and the
// passes that gain nothing from vector lanes. The code works on gopher-lua's own
// heap and runs in program order, so nothing ever has to be undone.
//
// # Compiling
//
// The method is lazy basic block versioning. The compiler interprets bytecode
// abstractly (translate.go), with a state that says what is known of each Lua
// register and where it is kept (state.go). Where it needs to know more, such as a
// value's type, it looks at a sample from the running script and emits a guard
// (guard.go). A guard that fails leads to a stub, and only then is that case
// compiled. Where paths meet, a few versions of the code are kept, one for each
// useful state (join.go).
//
// Whole numbers have ranges (integer.go), and a loop is compiled a second time if its
// first round has settled a bounds check or a row of cells for the rest (counter.go).
//
// Calls and metamethods are inlined (call.go), or
// else are subroutines (subroutine.go). Tables, views and component values
// exist only in the state until they escape (virtual.go). Globals and upvalues
// that no code is seen to assign become constants, and the code is thrown away
// if one changes after all (assumption.go). Library and ncs functions with a
// compiled form are intrinsics (intrinsic.go).
//
// # Running
//
// Generated code calls Go by returning to a loop that then resumes it (unit.go).
// That is how it allocates, and how it lets the scheduler and the collector in.
// There are three kinds of call:
//
//   - A helper is a plain Go function of some values. It raises no error.
//   - A step has the interpreter execute one instruction (step.go). Inlined calls
//     get frames meanwhile, so messages and tracebacks are the interpreter's.
//   - Leaving rebuilds the interpreter's frames and registers for good (leave.go).
//
// The variables of running code are in a frame on the goroutine's stack, where the
// collector finds them without write barriers (frame.go).
package jit
