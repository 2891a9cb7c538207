package number

import "math"

// Unary holds the math library's functions of one number. None returns -0.
var Unary = map[string]func(float64) float64{
	"abs":   math.Abs,
	"acos":  acos,
	"asin":  asin,
	"atan":  func(x float64) float64 { return atan2(x, 1) },
	"ceil":  func(x float64) float64 { return Canonical(math.Ceil(x)) },
	"cos":   cos,
	"cosh":  cosh,
	"deg":   func(x float64) float64 { return Canonical(x / (math.Pi / 180)) },
	"exp":   exp,
	"floor": func(x float64) float64 { return Canonical(math.Floor(x)) },
	"log":   log,
	"log10": log10,
	"rad":   func(x float64) float64 { return Canonical(x * (math.Pi / 180)) },
	"sin":   sin,
	"sinh":  sinh,
	"sqrt":  func(x float64) float64 { return Canonical(math.Sqrt(x)) },
	"tan":   tan,
	"tanh":  tanh,
}

// Binary holds the math library's functions of two numbers. None returns -0.
// With more arguments, min and max fold from the left.
var Binary = map[string]func(a, b float64) float64{
	"atan2": atan2,
	"fmod":  remainder,
	"mod":   remainder,
	"ldexp": func(x, exponent float64) float64 { return Canonical(math.Ldexp(x, Int(exponent))) },
	"max":   greater,
	"min":   lesser,
	"pow":   Pow,
}

// Int truncates x toward zero, saturating at the range of a 32-bit integer,
// since Go leaves conversions out of range to the processor. NaN gives 0.
func Int(x float64) int {
	if math.IsNaN(x) {
		return 0
	}
	return int(max(min(x, math.MaxInt32), -math.MaxInt32))
}

func greater(best, x float64) float64 {
	if x > best {
		best = x
	}
	return Canonical(best)
}

func lesser(best, x float64) float64 {
	if x < best {
		best = x
	}
	return Canonical(best)
}

// remainder is C's fmod, which is exact, so the quick way gives the same bits.
func remainder(a, b float64) float64 {
	x, y := math.Abs(a), math.Abs(b)
	if quotient := x / y; quotient < 1<<52 && y <= math.MaxFloat64 {
		// Rounding may have made the quotient one too large. Neither step below rounds.
		r := math.FMA(-math.Trunc(quotient), y, x)
		if r < 0 {
			r += y
		}
		return Canonical(math.Copysign(r, a))
	}
	return Canonical(math.Mod(a, b))
}

// Mod is Lua's a % b.
func Mod(a, b float64) float64 {
	r := remainder(a, b)
	if b > 0 && r < 0 || b < 0 && r > 0 {
		r += b
	}
	return r
}

// Operators holds the arithmetic operators by their symbols.
var Operators = map[string]func(a, b float64) float64{
	"+": func(a, b float64) float64 { return Canonical(a + b) },
	"-": func(a, b float64) float64 { return Canonical(a - b) },
	"*": func(a, b float64) float64 { return Canonical(a * b) },
	"/": func(a, b float64) float64 { return Canonical(a / Canonical(b)) },
	"%": Mod,
	"^": Pow,
}
