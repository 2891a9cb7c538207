package compile

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

func addSpaces(table map[string]builtin) {
	table["space.count"], table["space.nearest"] = method((*compiler).countNear), method((*compiler).nearest)
	iterators["space.near"] = (*compiler).near
}

func (c *compiler) numberArguments(args []value, count int) []kernel.Value {
	numbers := make([]kernel.Value, count)
	for i := range numbers {
		numbers[i] = c.numberArgument(args, i).bits
	}
	return numbers
}

// unpack splits high*base + low, which is how a call gives two whole numbers.
func (c *compiler) unpack(packed kernel.Value, base float64) (high, low kernel.Value) {
	high = c.Op(kernel.Floor, c.Op(kernel.Mul, packed, c.Number(1/base)))
	return high, c.Op(kernel.Sub, packed, c.Op(kernel.Mul, high, c.Number(base)))
}

// askSpace compiles a question about x, y, a radius and perhaps an entity. The answer says false to exit.
func (c *compiler) askSpace(verb string, s *sim.Space, args []value, except kernel.Value,
	answer func(w *worker, points *spatial.Space, x, y, radius float64, except ecs.Entity) (uint64, bool),
) kernel.Value {
	numbers := c.numberArguments(args, 3)
	if c.settled(); c.entity != 0 {
		// Once settled for the pass, the index may be asked from several threads.
		c.preparations = append(c.preparations, func(r *run) { s.Index(r.world) })
	}
	function := &kernel.Function{Name: verb + " " + s.Name, Purity: kernel.Observes, Run: func(call *kernel.Call) {
		w, a := workerOf(call), call.Args
		if lane := call.Frame.Lane(); lane != w.hitsLane {
			w.hitsLane = lane
			w.hits.Reset()
		}
		points := s.Index(w.run.world)
		for _, lane := range call.Lanes {
			var ok bool
			if call.Out[lane], ok = answer(w, points, float(a[0][lane]), float(a[1][lane]), float(a[2][lane]), entityIn(a[3][lane])); !ok {
				call.Trap(lane)
				return
			}
		}
	}}
	return c.tryCall(function, "a batch has very many neighbours", append(numbers, except)...)
}

func (c *compiler) countNear(s *sim.Space, args []value) []value {
	return []value{number(c.askSpace("count", s, args, c.False, func(_ *worker, points *spatial.Space, x, y, radius float64, _ ecs.Entity) (uint64, bool) {
		return word(float64(points.Count(x, y, radius))), true
	}), plainZero)}
}

// maxHits bounds the neighbours that one batch keeps.
const maxHits = 1 << 22

func (c *compiler) nearest(s *sim.Space, args []value) []value {
	except := c.at(args, 3)
	except = c.eitherValue(c.is(except, isNil), c.zero, func() value { return c.entityArgument(c.only(except, ^isNil)) })
	hit := c.askSpace("nearest", s, args, except.bits, func(w *worker, points *spatial.Space, x, y, radius float64, except ecs.Entity) (uint64, bool) {
		e, distance, found := points.Nearest(x, y, radius, except)
		if !found {
			return heap.Nil, true
		}
		h := &w.hits
		h.Entities, h.DX, h.DY = append(h.Entities, e), append(h.DX, distance), append(h.DY, 0)
		return word(float64(len(h.DX) - 1)), len(h.DX) < maxHits
	})
	return c.either(c.Op(kernel.Same, hit, c.Bits(heap.Nil)), func() []value { return []value{c.none()} }, func() []value { return c.hit(hit)[:2] })
}

func (c *compiler) near(args []value) iteration {
	s := receiver[*sim.Space](c, args)
	first, end := c.unpack(c.askSpace("near", s, args[1:], c.False, func(w *worker, points *spatial.Space, x, y, radius float64, _ ecs.Entity) (uint64, bool) {
		first := len(w.hits.DX)
		points.Near(&w.hits, x, y, radius)
		return word(float64(first*maxHits + len(w.hits.DX))), len(w.hits.DX) < maxHits
	}), maxHits)
	return c.counting(first, end, func(position value) []value {
		hit := c.hit(position.bits)
		c.settledFor(hit[0].bits, anyPart{})
		return append(hit, c.withViews(hit[0], s.Query.Views[1:])[1:]...)
	})
}

// hit returns the entity and two numbers at a position among the worker's hits.
func (c *compiler) hit(position kernel.Value) []value {
	return []value{
		{kinds: isNumber, bits: c.Call(hitEntity, c.now.mask, position), entity: true},
		number(c.Call(hitX, c.now.mask, position), signedZero),
		number(c.Call(hitY, c.now.mask, position), signedZero),
	}
}

var (
	hitEntity = hitColumn("hit_entity", func(h *spatial.Hits) []ecs.Entity { return h.Entities })
	hitX      = hitColumn("hit_x", func(h *spatial.Hits) []float64 { return h.DX })
	hitY      = hitColumn("hit_y", func(h *spatial.Hits) []float64 { return h.DY })
)

//go:noinline
func hitColumn[T ecs.Entity | float64](name string, column func(*spatial.Hits) []T) *kernel.Function {
	return &kernel.Function{Name: name, Purity: kernel.Observes, Run: func(call *kernel.Call) {
		items, positions, out := column(&workerOf(call).hits), call.Args[0], call.Out
		for _, lane := range call.Lanes {
			out[lane] = word(float64(items[int(float(positions[lane]))]))
		}
	}}
}

// settleSpaces fixes the spaces whose positions the kernel is about to write, if
// the interpreter may yet ask them in this pass.
func (r *run) settleSpaces() {
	k := r.kernel
	if !r.world.InPass() || r.pass.Level == 0 && !k.canExit {
		return
	}
	for _, f := range k.feeds {
		for _, column := range f.columns {
			if column.stores {
				column.field.PreserveFor(r.world, f.component, r.pass.Segments)
			}
		}
	}
	// Without speculation, shared fields are written as the interpreter does it.
	for _, use := range k.fields {
		if k.sharedFields[use.field] && k.speculative != nil {
			use.field.Preserve(r.world)
		}
	}
}
