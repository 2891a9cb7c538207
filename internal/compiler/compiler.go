// Package compiler is the vector tier's compiler: it takes the Lua function of a
// pass and gives a kernel. Its parts, in the order in which they work:
//
//	frontend    walks the syntax tree, and emits IR
//	intrinsics  compiles the calls of math and ncs
//	helper      the operations that are more than one instruction
//	ir          the program, and the passes that ready it for a back end
//	kernel      the result: the program and its ties to the heap and the world
//
// Package backend/vector makes machine code of the program, and package exec runs it.
package compiler

import (
	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/intrinsics"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

// Function is what to compile, and Dialect the Lua state that it belongs to.
type (
	Function = frontend.Function
	Dialect  = frontend.Dialect
)

// Compile returns a function's kernel. If the function is refused, that has no
// Program and says why.
func Compile(function Function, dialect Dialect) *kernel.Kernel {
	return frontend.Compile(function, dialect, intrinsics.Library)
}
