package intrinsics

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

var (
	_ = define(map[string]frontend.Intrinsic{"space.count": frontend.Method(countNear), "space.nearest": frontend.Method(nearest)})
	_ = defineIterators(map[string]frontend.Iterator{"space.near": near})
)

// A helper searches the index for all lanes, and leaves the neighbours in the
// thread's Hits. These locals say where that is, and the kernel gathers from it.
const (
	hitCount = iota
	hitEntities
	hitXs
	hitYs
)

// noHits is mixed into the addresses, so that a local that is still 0 stands for an empty array.
var noHits = ir.Address[byte](nil)

// maxHits bounds the neighbours that one batch keeps.
const maxHits = 1 << 22

// An answer fills in a call's results. Its arguments are x, y, the radius and the entity to leave out.
type answer func(call *ir.Invocation, hits *spatial.Hits, points *spatial.Space)

// byLane makes an answer from that for one lane.
func byLane(one func(hits *spatial.Hits, points *spatial.Space, x, y, radius float64, except ecs.Entity) uint64) answer {
	return func(call *ir.Invocation, hits *spatial.Hits, points *spatial.Space) {
		a := call.Args
		for _, lane := range call.Lanes {
			call.Out[lane] = one(hits, points, ir.Float(a[0][lane]), ir.Float(a[1][lane]), ir.Float(a[2][lane]), kernel.EntityIn(a[3][lane]))
			if len(hits.DX) >= maxHits {
				call.Trap(lane)
				break
			}
		}
	}
}

// listNeighbours gives each lane the first and the end of its hits, as two halves of a word.
func listNeighbours(call *ir.Invocation, hits *spatial.Hits, points *spatial.Space) {
	var xs, ys, radii [ir.Lanes]float64
	var ends [ir.Lanes]int
	for i, lane := range call.Lanes {
		xs[i], ys[i], radii[i] = ir.Float(call.Args[0][lane]), ir.Float(call.Args[1][lane]), ir.Float(call.Args[2][lane])
	}
	first := len(hits.DX)
	done := points.NearAll(hits, xs[:len(call.Lanes)], ys[:], radii[:], ends[:], maxHits)
	for i, lane := range call.Lanes[:done] {
		call.Out[lane], first = uint64(first)<<32|uint64(ends[i]), ends[i]
	}
	if done < len(call.Lanes) {
		call.Trap(call.Lanes[done])
	}
}

//go:noinline
func askSpace(c *compiler, verb string, s *sim.Space, args []value, except ir.Value, answer answer) ir.Value {
	k := c.Kernel
	// Once settled for the pass, the index may be asked from several threads.
	k.Preparations = append(k.Preparations, func() { s.Index(k.World) })
	h := &ir.Helper{Name: verb + " " + s.Name, Purity: ir.Observes, Run: func(call *ir.Invocation) {
		hits := &kernel.ThreadOf(call).Hits
		answer(call, hits, s.Index(k.World))
		call.Locals[hitCount], call.Locals[hitEntities] = uint64(len(hits.DX)), ir.Address(hits.Entities)^noHits
		call.Locals[hitXs], call.Locals[hitYs] = ir.Address(hits.DX)^noHits, ir.Address(hits.DY)^noHits
	}}
	return c.TryHelper(h, "a batch has very many neighbours", append(numbers(c, args, 3), except)...)
}

func countNear(c *compiler, s *sim.Space, args []value) []value {
	return one(plainNumber(askSpace(c, "count", s, args, c.False, byLane(func(_ *spatial.Hits, points *spatial.Space, x, y, radius float64, _ ecs.Entity) uint64 {
		return ir.Word(float64(points.Count(x, y, radius)))
	}))))
}

func nearest(c *compiler, s *sim.Space, args []value) []value {
	except := c.EntityOrNil(c.At(args, 3))
	position := askSpace(c, "nearest", s, args, c.Op(ir.AndNot, except.Bits, c.Is(except, frontend.IsNil)),
		byLane(func(hits *spatial.Hits, points *spatial.Space, x, y, radius float64, except ecs.Entity) uint64 {
			e, distance, found := points.Nearest(x, y, radius, except)
			if !found {
				return ir.On
			}
			hits.Entities, hits.DX, hits.DY = append(hits.Entities, e), append(hits.DX, distance), append(hits.DY, 0)
			return uint64(len(hits.DX) - 1)
		}))
	return orNil(c, c.Not(c.Op(ir.Same, position, c.True)), func() []value { return hit(c, position)[:2] })
}

func near(c *compiler, args []value) frontend.Iteration {
	s := frontend.Receiver[*sim.Space](c, args)
	span := askSpace(c, "near", s, args[1:], c.False, listNeighbours)
	return c.Counting(c.ShiftRight(span, 32), c.Op(ir.And, span, c.Bits(1<<32-1)), func(position ir.Value) []value {
		values := hit(c, position)
		return append(values, withViews(c, values[0], s.Query.Views[1:])[1:]...)
	})
}

// hit returns the entity and the two numbers at a position among the thread's hits.
func hit(c *compiler, position ir.Value) []value {
	count := c.Local(hitCount)
	read := func(local int) ir.Value {
		cell, _ := c.Gather(ir.Array{Address: c.Op(ir.Xor, c.Local(local), c.Bits(noHits)), Length: count}, position)
		return cell
	}
	return []value{frontend.Entity(c.ToFloat(read(hitEntities))), frontend.Number(read(hitXs), frontend.SignedZero), frontend.Number(read(hitYs), frontend.SignedZero)}
}
