package frontend

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// Passed is the arguments of an effect that keeps them, such as the start of a task.
type Passed struct {
	views []*sim.Component // nil for an argument that is not a view
	// Words is what a lane records of them.
	Words []ir.Value
}

// Pass exits unless each argument is a scalar, a view, or an object that has a
// path. Those can be stored without a check that might fail.
func (c *Compiler) Pass(args []Value) (passed Passed) {
	const problem = "an argument is a table or function that the top level did not make"
	k := c.Kernel
	for _, v := range args {
		var component *sim.Component
		switch {
		case v.Kinds&IsView != 0 && v.view != nil:
			v, component = c.Require(v, IsView, "an argument is a view for some entities only"), v.view.component
		default:
			if v = c.Require(v, anyStored, problem); v.Kinds&IsObject != 0 {
				c.guard(func() bool {
					return !anyObject(v.origins, func(object lua.LValue) bool { return !k.World.Script().Paths.Has(object) })
				}, problem)
			}
		}
		passed.views, passed.Words = append(passed.views, component), append(passed.Words, c.word(v))
	}
	return passed
}

// Values appends what a lane recorded.
func (p Passed) Values(values []lua.LValue, k *kernel.Kernel, record []uint64) []lua.LValue {
	for i, component := range p.views {
		if component != nil {
			values = append(values, k.World.Script().Interpreter.NewView(component, kernel.EntityIn(record[i])))
		} else {
			values = append(values, k.Pool.Value(record[i]))
		}
	}
	return values
}
