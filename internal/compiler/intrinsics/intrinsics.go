// Package intrinsics compiles the calls of the math library and of the ncs module
// for the vector tier. Each topic has a file, which binds its calls by the names
// that package calls gives them.
//
// An intrinsic is one of three things. Arithmetic is emitted as instructions. A
// question to the world is an [ir.Helper], or a gather from an [ir.InputArray] if
// the answers lie in one. A change to the world is an effect, made by
// [frontend.Compiler.Change]. A call that has no intrinsic still works: its
// entities run as scalar code.
package intrinsics

import (
	"maps"

	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// Library has every function that the vector tier compiles.
var Library = frontend.NewLibrary()

type (
	compiler = frontend.Compiler
	value    = frontend.Value
)

// define binds intrinsics to their names. Each file calls it for its topic.
func define(intrinsics map[string]frontend.Intrinsic) bool {
	maps.Copy(Library.Intrinsics, intrinsics)
	return true
}

// defineIterators is define for the calls that stand in a for statement.
func defineIterators(iterators map[string]frontend.Iterator) bool {
	maps.Copy(Library.Iterators, iterators)
	return true
}

func one(v value) []value { return []value{v} }

func plainNumber(bits ir.Value) value { return frontend.Number(bits, frontend.PlainZero) }

// numbers exits unless the first count arguments are numbers.
func numbers(c *compiler, args []value, count int) []ir.Value {
	result := make([]ir.Value, count)
	for i := range result {
		result[i] = c.NumberArgument(args, i).Bits
	}
	return result
}

// orNil gives results in the lanes of found, and a single nil in the rest.
func orNil(c *compiler, found ir.Value, results func() []value) []value {
	return c.Either(found, results, func() []value { return one(c.Nil()) })
}
