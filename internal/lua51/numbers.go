package lua51

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/number"
)

// Unary and Binary are the pure functions of the math library by their short
// names, such as "sqrt" and "atan2". They treat -0 as 0 and never return it.
// With more than two arguments, min and max fold from the left.
var (
	Unary  = number.Unary
	Binary = number.Binary
)

// Mod gives the bits of a % b.
func Mod(a, b float64) float64 { return number.Mod(a, b) }

// Number makes x fit to hand to a script, which must never be given -0.
func Number(x float64) lua.LNumber { return lua.LNumber(number.Canonical(x)) }

// FormatNumber writes x as tostring does.
func FormatNumber(x float64) string { return number.Format(x) }

// Literal returns the value of a number written in a script.
func Literal(literal *ast.NumberExpr) float64 {
	x, _ := number.Parse(literal.Value)
	return x
}
