package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/stdlib"
)

// A Calculator runs tonumber and the string functions apart from any State, so
// that other goroutines get the interpreter's own answers. It serves one goroutine.
type Calculator struct {
	l         *lua.LState
	functions map[string]*lua.LFunction
	results   []lua.LValue
}

// NewCalculator returns a calculator, which needs no closing.
func NewCalculator() *Calculator {
	l := lua.NewState(lua.Options{CallStackSize: 4, SkipOpenLibs: true})
	library := &stdlib.Library{Limits: smallWork{}}
	functions := map[string]*lua.LFunction{"tonumber": l.NewFunction(library.Base(l)["tonumber"])}
	for name, function := range library.String() {
		functions["string."+name] = l.NewFunction(function)
	}
	return &Calculator{l: l, functions: functions}
}

// Call runs a function by its standard name, on arguments that are no objects.
// The results last until the next call. It fails on an error, and on work that
// is large enough to need a State's limits.
func (c *Calculator) Call(name string, args []lua.LValue) (results []lua.LValue, ok bool) {
	c.l.SetTop(0)
	c.l.Push(c.functions[name])
	for _, arg := range args {
		c.l.Push(arg)
	}
	if c.l.PCall(len(args), lua.MultRet, nil) != nil {
		return nil, false
	}
	c.results = c.results[:0]
	for i := range c.l.GetTop() {
		c.results = append(c.results, c.l.Get(i+1))
	}
	return c.results, true
}

// smallWork gives up wherever a State would look at its limits in earnest.
type smallWork struct{}

func (smallWork) Poll() { panic("too slow") }

func (smallWork) Reserve(bytes float64) {
	if bytes > 1<<10 {
		panic("too large")
	}
}
