package stdlib

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Math returns the math module's functions.
func (b *Library) Math() Functions {
	functions := Functions{"frexp": splitExponent, "modf": splitFraction, "random": b.random, "randomseed": b.randomSeed}
	for name, f := range number.Unary {
		functions[name] = func(l *lua.LState) int { return returnNumber(l, f(argument.Number(l, 1))) }
	}
	for name, f := range number.Binary {
		functions[name] = func(l *lua.LState) int { return returnNumber(l, f(argument.Number(l, 1), argument.Number(l, 2))) }
	}
	functions["min"], functions["max"] = fold(number.Binary["min"]), fold(number.Binary["max"])
	return functions
}

// returnNumber spares small whole numbers an allocation, and turns -0 into 0.
func returnNumber(l *lua.LState, x float64) int {
	if x >= 0 && x < math.MaxInt32 && x == float64(int(x)) {
		l.Push(vm.Integer(int(x)))
	} else {
		l.Push(lua.LNumber(x))
	}
	return 1
}

func fold(f func(a, b float64) float64) lua.LGFunction {
	return func(l *lua.LState) int {
		best := argument.Number(l, 1)
		for i, top := 2, l.GetTop(); i <= top; i++ {
			best = f(best, argument.Number(l, i))
		}
		return returnNumber(l, best)
	}
}

func splitExponent(l *lua.LState) int {
	fraction, exponent := math.Frexp(argument.Number(l, 1))
	return returnNumber(l, fraction) + returnNumber(l, float64(exponent))
}

func splitFraction(l *lua.LState) int {
	whole, fraction := math.Modf(argument.Number(l, 1))
	if math.IsInf(whole, 0) {
		fraction = 0
	}
	return returnNumber(l, whole) + returnNumber(l, fraction)
}

func (b *Library) random(l *lua.LState) int {
	low, top := 1.0, l.GetTop()
	switch {
	case top == 0:
		return returnNumber(l, b.Random.Draw(l))
	case top == 2:
		low = math.Trunc(argument.Number(l, 1))
	case top > 2:
		argument.Fail(l, "wrong number of arguments")
	}
	high := math.Trunc(argument.Number(l, top))
	if ordered := low <= high; !ordered {
		argument.Bad(l, top, "interval is empty")
	}
	return returnNumber(l, keyed.Between(b.Random.Draw(l), low, high))
}

func (b *Library) randomSeed(l *lua.LState) int {
	b.Random.Seed(l, argument.Number(l, 1))
	return 0
}
