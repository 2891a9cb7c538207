package api

import (
	"errors"
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

type (
	entity     = ecs.Entity
	assignment = ecs.Assignment
)

// call is a call of one of the module's functions. Its checks raise errors that
// start with the function's name.
type call struct {
	*lua.LState
	name string
}

// raise does not return. Its result lets a function end with it.
func raise(format string, arguments ...any) int {
	lua51.Raise(fmt.Errorf(format, arguments...))
	return 0
}

// throw raises err, if there is one, as it stands.
func throw(err error) {
	if err == nil {
		return
	}
	if limit, ok := errors.AsType[sim.LimitError](err); ok {
		lua51.RaiseLimit("%s", limit)
	}
	lua51.Raise(err)
}

func (c call) fail(format string, arguments ...any) int {
	return raise("%s: %s", c.name, fmt.Sprintf(format, arguments...))
}

func (c call) check(err error) {
	if err != nil {
		throw(fmt.Errorf("%s: %w", c.name, err))
	}
}

func (c call) result(values ...lua.LValue) int {
	for _, value := range values {
		c.Push(value)
	}
	return len(values)
}

func (c call) fromGo(value any) int {
	result, err := plain.FromGo(value)
	c.check(err)
	return c.result(result)
}

// outcome returns whether a change did anything, or nothing if it was queued.
func (c call) outcome(w *sim.Simulation, done bool) int {
	if w.InPass() {
		return 0
	}
	return c.result(lua.LBool(done))
}

// expected fails over a value, which the message calls what.
func (c call) expected(what, wanted string, got lua.LValue) {
	hint := ""
	if got == lua.LNil {
		hint = " (is a name misspelt, or used before it is declared?)"
	}
	c.fail("%s must be %s, not %s%s", what, wanted, sim.Show(got), hint)
}

func (c call) text(value lua.LValue, what string) string {
	text, ok := value.(lua.LString)
	if !ok {
		c.expected(what, "a string", value)
	}
	return string(text)
}

func (c call) number(value lua.LValue, what string) float64 {
	number, ok := value.(lua.LNumber)
	if !ok {
		c.expected(what, "a number", value)
	}
	return float64(number)
}

// whole is for counts. One too large for any use is clamped, so that the limit
// it passes is the one that gets reported.
func (c call) whole(value lua.LValue, what string, least float64) int {
	number, ok := value.(lua.LNumber)
	if x := float64(number); !ok || x != math.Trunc(x) || x < least {
		c.expected(what, fmt.Sprintf("a whole number of at least %v", least), value)
	}
	return int(min(number, 1<<53))
}

func (c call) boolean(value lua.LValue, what string) bool {
	flag, ok := value.(lua.LBool)
	if !ok {
		c.expected(what, "true or false", value)
	}
	return bool(flag)
}

func (c call) table(value lua.LValue, what string) *lua.LTable {
	table, ok := value.(*lua.LTable)
	if !ok {
		c.expected(what, "a table", value)
	}
	return table
}

func (c call) function(value lua.LValue, what string) *lua.LFunction {
	function, ok := value.(*lua.LFunction)
	if !ok {
		c.expected(what, "a function", value)
	}
	return function
}

func (c call) component(value lua.LValue, what string) *sim.Component {
	return object[*sim.Component](c, value, what, "a component")
}

func (c call) entity(w *sim.Simulation, value lua.LValue) entity {
	e, err := w.Entity(value)
	c.check(err)
	return e
}

// entityOrNone also accepts nil, and false, which is how a ref is cleared.
func (c call) entityOrNone(w *sim.Simulation, value lua.LValue) entity {
	if lua.LVIsFalse(value) {
		return 0
	}
	return c.entity(w, value)
}

// held returns the Go object behind a userdata, or nil.
func held(value lua.LValue) any {
	if data, ok := value.(*lua.LUserData); ok {
		return data.Value
	}
	return nil
}

func object[T any](c call, value lua.LValue, what, wanted string) T {
	result, ok := held(value).(T)
	if !ok {
		c.expected(what, wanted, value)
	}
	return result
}

// self returns the object of a method.
func self[T any](c call) T {
	result, ok := held(c.Get(1)).(T)
	if !ok {
		c.fail("this is a method; call it with a colon, not a dot")
	}
	return result
}

// live returns the world, which the top level may not touch.
func (m *Module) live(c call) *sim.Simulation {
	if m.world == nil {
		raise("%s cannot be used at the top level, which only declares and runs again on every reload; "+
			`move it into ncs.startup("name", function() ... end)`, c.name)
	}
	return m.world
}

func (c call) position() sim.Position {
	file, line := lua51.Where(c.LState)
	return sim.Position{File: file, Line: line}
}
