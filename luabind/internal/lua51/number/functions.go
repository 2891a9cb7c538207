package number

import "math"

// Unary holds the math library's functions of one number. None returns -0.
var Unary = map[string]func(float64) float64{
	"abs":   math.Abs,
	"acos":  math.Acos,
	"asin":  func(x float64) float64 { return Canonical(math.Asin(x)) },
	"atan":  func(x float64) float64 { return Canonical(math.Atan(x)) },
	"ceil":  func(x float64) float64 { return Canonical(math.Ceil(x)) },
	"cos":   math.Cos,
	"cosh":  math.Cosh,
	"deg":   func(x float64) float64 { return Canonical(x / (math.Pi / 180)) },
	"exp":   math.Exp,
	"floor": func(x float64) float64 { return Canonical(math.Floor(x)) },
	"log":   math.Log,
	"log10": math.Log10,
	"rad":   func(x float64) float64 { return Canonical(x * (math.Pi / 180)) },
	"sin":   func(x float64) float64 { return Canonical(math.Sin(x)) },
	"sinh":  func(x float64) float64 { return Canonical(math.Sinh(x)) },
	"sqrt":  func(x float64) float64 { return Canonical(math.Sqrt(x)) },
	"tan":   func(x float64) float64 { return Canonical(math.Tan(x)) },
	"tanh":  func(x float64) float64 { return Canonical(math.Tanh(x)) },
}

// Binary holds the math library's functions of two numbers. None returns -0.
// With more arguments, min and max fold from the left.
var Binary = map[string]func(a, b float64) float64{
	"atan2": func(y, x float64) float64 { return Canonical(math.Atan2(Canonical(y), Canonical(x))) },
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
	if math.Abs(a) < 1<<53 && math.Abs(b) < 1<<53 {
		if i, j := int64(a), int64(b); float64(i) == a && float64(j) == b && j != 0 {
			return float64(i % j)
		}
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

// Pow is Lua's a ^ b.
func Pow(a, b float64) float64 { return Canonical(math.Pow(Canonical(a), b)) }
