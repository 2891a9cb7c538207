package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/gridlayout"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

func init() {
	register(map[string]intrinsic{
		"grid.walkable": single((*compiler).walkable),
		"grid.sees": asks(4, 1, func(_ *sim.Simulation, g *sim.Grid, n numberArguments) (first, second lua.LValue) {
			return lua.LBool(g.Cells.Sees(n.cells())), lua.LNil
		}),
		"grid.cost": asks(2, 1, func(w *sim.Simulation, g *sim.Grid, n numberArguments) (first, second lua.LValue) {
			if cost, ok := g.Cells.Cost(spatial.Floor(n[0]), spatial.Floor(n[1])); ok {
				return w.Number(cost), lua.LNil
			}
			return lua.LNil, lua.LNil
		}),
		"grid.distance": asks(4, 1, func(w *sim.Simulation, g *sim.Grid, n numberArguments) (first, second lua.LValue) {
			if distance, ok := g.Cells.Distance(n.cells()); ok {
				return w.Number(distance), lua.LNil
			}
			return lua.LNil, lua.LNil
		}),
		"grid.direction": asks(4, 2, func(_ *sim.Simulation, g *sim.Grid, n numberArguments) (first, second lua.LValue) {
			if dx, dy, ok := g.Cells.Direction(n.cells()); ok {
				return gridSteps[dx+1], gridSteps[dy+1]
			}
			return lua.LNil, lua.LNil
		}),
		"grid.nearest_walkable": asks(2, 2, func(w *sim.Simulation, g *sim.Grid, n numberArguments) (first, second lua.LValue) {
			if cell, ok := g.Cells.NearestWalkable(n[0], n[1]); ok {
				return w.Number(float64(cell.X)), w.Number(float64(cell.Y))
			}
			return lua.LNil, lua.LNil
		}),
		"space.count": asks(3, 1, func(w *sim.Simulation, s *sim.Space, n numberArguments) (first, second lua.LValue) {
			return w.Number(float64(s.Index(w).Count(n[0], n[1], n[2]))), lua.LNil
		}),
		"space.nearest": (*compiler).nearest,
	})
}

var gridSteps = [3]lua.LValue{lua.LNumber(-1), lua.LNumber(0), lua.LNumber(1)}

type numberArguments [4]float64

func (n numberArguments) cells() (x, y, x2, y2 int) {
	return spatial.Floor(n[0]), spatial.Floor(n[1]), spatial.Floor(n[2]), spatial.Floor(n[3])
}

// asks compiles a method that takes some numbers, and gives one or two results or a single nil.
func asks[T any](count, results int, answer func(w *sim.Simulation, receiver T, n numberArguments) (first, second lua.LValue)) intrinsic {
	return func(c *compiler, args []*value) []*value {
		arguments(args, 1+count, 1+count)
		receiver, world := object[T](c, args[0]), c.world
		if c.numbers(args[1:]...); results > 1 && c.wantsAll() {
			panic(declined)
		}
		answers := []*value{c.newResult(dynamic, nil), c.newResult(dynamic, nil)}
		c.callGo(func(f *frame, args []*value) bool {
			var n numberArguments
			for i, v := range args[2:] {
				n[i] = f.number(v)
			}
			first, second := answer(world, receiver, n)
			f.setDynamic(args[0], first)
			f.setDynamic(args[1], second)
			return true
		}, append(answers, args[1:]...)...)
		return answers[:results]
	}
}

func (c *compiler) nearest(args []*value) []*value {
	arguments(args, 4, 5)
	except := numberConstant(0)
	if given := nth(args, 4); c.kindOf(given) != null {
		c.numbers(given)
		except = c.entityNumber(given)
		c.mustBeIssued(except)
	}
	return asks(4, 2, func(w *sim.Simulation, s *sim.Space, n numberArguments) (first, second lua.LValue) {
		if e, distance, found := s.Index(w).Nearest(n[0], n[1], n[2], ecs.Entity(n[3])); found {
			return w.EntityValue(e), w.Number(distance)
		}
		return lua.LNil, lua.LNil
	})(c, append(args[:4:4], except))
}

func (c *compiler) walkable(args []*value) *value {
	grid, x, y := object[*sim.Grid](c, nth(args, 0)).Cells, nth(args, 1), nth(args, 2)
	// The array lasts as long as the grid, and has a border before cell 0, 0.
	open, stride := gridlayout.Walkables(grid)
	at, inside := c.findCell(rectangle{unsafe.Pointer(&open[stride+1]), 0, grid.Width(), grid.Height(), stride, false}, x, y)
	if !inside {
		return constant(lua.LFalse)
	}
	c.asm.Load(backend.Bits8, backend.Scratch0, at)
	sample := grid.Walkable(spatial.Floor(numberSample(x)), spatial.Floor(numberSample(y)))
	return constant(lua.LBool(c.expect(sample, backend.NotEqual, backend.Scratch0, 0)))
}
