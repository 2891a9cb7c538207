package helper

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/gridlayout"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

// cellOf returns the position of the cell that holds x, y in a grid's arrays, or
// outside the grid 0, which is a wall.
func (e emitter) cellOf(g *sim.Grid, x, y ir.Value) (cell, inside ir.Value) {
	size := func(name string, of func() int) ir.Value {
		return e.Input(g.Name+"."+name, [2]any{g, "grid " + name}, func() uint64 { return ir.Word(float64(of())) })
	}
	width, height := size("width", func() int { return g.Cells.Width() }), size("height", func() int { return g.Cells.Height() })
	stride := size("stride", func() int { _, stride := gridlayout.Walkables(g.Cells); return stride })
	inside = e.all(e.Op(ir.LessEqual, e.False, x), e.less(x, width), e.Op(ir.LessEqual, e.False, y), e.less(y, height))
	position := e.add(e.fma(e.Op(ir.Floor, y), stride, e.Op(ir.Floor, x)), e.add(stride, e.Number(1)))
	return e.Op(ir.And, e.ToInt(position), inside), inside
}

// Walkable is g:walkable(x, y).
func Walkable(g *sim.Grid) *ir.Helper {
	return &ir.Helper{Name: "walkable " + g.Name, Purity: ir.Stable, Run: func(call *ir.Invocation) {
		cells, xs, ys, out := g.Cells, call.Args[0], call.Args[1], call.Out
		for _, lane := range call.Lanes {
			out[lane] = ir.Mask(cells.Walkable(spatial.Floor(ir.Float(xs[lane])), spatial.Floor(ir.Float(ys[lane]))))
		}
	}, Inline: inlineForm(func(e emitter, args []ir.Value) (_, _ ir.Value) {
		cell, _ := e.cellOf(g, args[0], args[1])
		open := e.Input(g.Name, [2]any{g, "walkables"}, func() uint64 { open, _ := gridlayout.Walkables(g.Cells); return ir.Address(open) })
		return e.less(e.False, e.Fetch(ir.Uint8, open, cell)), e.True
	}).inline()}
}

// journeysOf packs a call's four arguments into the thread's columns.
func journeysOf(call *ir.Invocation) spatial.Journeys {
	columns, n := &kernel.ThreadOf(call).Packed, len(call.Lanes)
	for k, arg := range call.Args {
		column := columns[k][:n]
		if int(call.Lanes[n-1]) == n-1 {
			copy(column, arg.Floats()[:])
			continue
		}
		for i, lane := range call.Lanes {
			column[i] = ir.Float(arg[lane])
		}
	}
	return spatial.Journeys{X: columns[0][:n], Y: columns[1][:n], GoalX: columns[2][:n], GoalY: columns[3][:n]}
}

// Distance is g:distance(x, y, goal_x, goal_y), or NaN where there is no way.
func Distance(g *sim.Grid) *ir.Helper {
	return &ir.Helper{Name: "distance " + g.Name, Purity: ir.Stable, Run: func(call *ir.Invocation) {
		journeys := journeysOf(call)
		g.Cells.Distances(journeys, journeys.X)
		for i, lane := range call.Lanes {
			call.Out[lane] = ir.Word(journeys.X[i])
		}
	}}
}

// packStep makes one number of a step.
func packStep(dx, dy float64) float64 { return float64(dx*4) + dy + 1 }

// UnpackStep splits a result of Direction.
func UnpackStep(b *ir.Builder, step ir.Value) (dx, dy ir.Value) {
	e := emitter{b}
	dx = e.Op(ir.Floor, e.scale(step, 0.25))
	return dx, e.sub(e.sub(step, e.scale(dx, 4)), e.Number(1))
}

// steps has the packed step for each element of a flow field.
var steps = func() []float64 {
	steps := slices.Repeat([]float64{math.NaN()}, 256)
	for code := range uint8(16) {
		if dx, dy, ok := gridlayout.FlowStep(code); ok {
			steps[code] = packStep(float64(dx), float64(dy))
		}
	}
	return steps
}()

// Direction is g:direction(x, y, goal_x, goal_y) as a packed step, or NaN where there is no way.
func Direction(g *sim.Grid) *ir.Helper {
	fields := &flowFields{grid: g}
	return &ir.Helper{Name: "direction " + g.Name, Purity: ir.Stable, Run: func(call *ir.Invocation) {
		journeys := journeysOf(call)
		g.Cells.Directions(journeys, journeys.X, journeys.Y)
		for i, lane := range call.Lanes {
			call.Out[lane] = ir.Word(packStep(journeys.X[i], journeys.Y[i]))
		}
		// The goal of one lane is enough: another that misses will call again.
		last := len(call.Lanes) - 1
		fields.learn(spatial.Floor(journeys.GoalX[last]), spatial.Floor(journeys.GoalY[last]))
	}, Inline: inlineForm(func(e emitter, args []ir.Value) (_, _ ir.Value) {
		start, startInside := e.cellOf(g, args[0], args[1])
		goal, goalInside := e.cellOf(g, args[2], args[3])
		entry := e.Fetch(ir.Float64, e.Input("flow fields", fields, fields.refresh), e.Op(ir.And, goal, e.Bits(1<<flowBits-1)))
		hit := e.Op(ir.Same, e.ShiftRight(entry, addressBits), e.Op(ir.AddInt, e.ShiftRight(goal, flowBits), e.Bits(1)))
		field := e.Op(ir.Select, hit, e.Op(ir.And, entry, e.Bits(1<<addressBits-1)), e.Bits(ir.Address[byte](nil)))
		step := e.entry(steps, e.ToInt(e.Fetch(ir.Uint8, field, e.Op(ir.And, start, hit))))
		outside := e.Not(e.all(startInside, goalInside))
		return e.Op(ir.Select, outside, e.Number(math.NaN()), step), e.Op(ir.Or, hit, outside)
	}).inline()}
}

const flowBits, addressBits = 13, 48

// flowFields is a direct-mapped cache from a goal's cell to its flow field, which
// machine code reads. An entry is the field's address, under a tag that is one more
// than the rest of the cell's bits. Lanes that miss fill it while others run.
type flowFields struct {
	grid    *sim.Grid
	entries []atomic.Uint64
	mutex   sync.Mutex
	// known keeps the fields alive.
	known     []flowField
	refreshes int
}

type flowField struct {
	x, y, cell int
	steps      []uint8
}

func (f *flowFields) learn(x, y int) {
	cells := f.grid.Cells
	_, stride := gridlayout.Walkables(cells)
	cell := (y+1)*stride + x + 1
	if f.entries == nil || cell>>flowBits+1 >= 1<<(64-addressBits) || f.entries[cell&(1<<flowBits-1)].Load() != 0 {
		return
	}
	if steps := gridlayout.FlowField(cells, x, y); steps != nil && ir.Address(steps)>>addressBits == 0 {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.known = append(f.known, flowField{x, y, cell, steps})
		f.entries[cell&(1<<flowBits-1)].Store(uint64(cell>>flowBits+1)<<addressBits | ir.Address(steps))
	}
}

// refresh asks for the fields again, since the grid may have been edited, and returns
// the entries' address. That counts as a use, so now and then it lets all go instead.
func (f *flowFields) refresh() uint64 {
	const period = 16
	if f.entries == nil {
		f.entries = make([]atomic.Uint64, 1<<flowBits)
	}
	known := f.known
	for _, field := range known {
		f.entries[field.cell&(1<<flowBits-1)].Store(0)
	}
	if f.known, f.refreshes = known[:0], f.refreshes+1; f.refreshes%period != 0 {
		for _, field := range known {
			f.learn(field.x, field.y)
		}
	}
	clear(known[len(f.known):])
	return ir.Address(f.entries)
}
