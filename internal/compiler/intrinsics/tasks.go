package intrinsics

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = define(map[string]frontend.Intrinsic{
	"task.start": frontend.Method(func(c *compiler, task *sim.Task, args []value) []value { return start(c, task, c.Zero(), args) }),
	"task.start_for": frontend.Method(func(c *compiler, task *sim.Task, args []value) []value {
		return start(c, task, c.EntityArgument(c.Given(args, 0)), args[1:])
	}),
	"task.stop": frontend.Method(stop),
	"task.count": frontend.Method(func(c *compiler, task *sim.Task, _ []value) []value {
		return count(c, task.Name+":count()", task, func(*sim.Simulation) int { return task.Count() })
	}),
})

func start(c *compiler, task *sim.Task, owner value, args []value) []value {
	var values []lua.LValue
	k, passed := c.Kernel, c.Pass(args)
	c.Change(task.Name+":start", func(record []uint64) error {
		values = passed.Values(values[:0], k, record[1:])
		return task.Start(k.World, kernel.EntityIn(record[0]), values)
	}, append([]ir.Value{owner.Bits}, passed.Words...)...)
	return nil
}

func stop(c *compiler, task *sim.Task, args []value) []value {
	k, owner := c.Kernel, c.Zero()
	if len(args) > 0 {
		owner = c.EntityOrNil(args[0])
	}
	c.Change(task.Name+":stop", func(record []uint64) error {
		if record[0] != kernel.Nil {
			task.Stop(k.World, kernel.EntityIn(record[0]))
		}
		return nil
	}, owner.Bits)
	return nil
}
