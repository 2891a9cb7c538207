package compile

import (
	"math"

	"github.com/ncsrun/ncs/internal/kernel"
)

// What the IR cannot express is a kernel.Function: Go code over the words of some lanes.
//
// Go inlines nothing inside a closure that it has copied while inlining the
// function around it. So the makers of kernel functions are never inlined.

func word(x float64) uint64  { return math.Float64bits(x) }
func float(w uint64) float64 { return math.Float64frombits(w) }

// once makes one kernel function for each verb and subject, so that equal calls can be shared.
//
//go:noinline
func (c *compiler) once(verb, subject string, build func() *kernel.Function) *kernel.Function {
	name := verb + " " + subject
	if c.functions[name] == nil {
		c.functions[name] = build()
		c.functions[name].Name = name
	}
	return c.functions[name]
}

// perLane makes a function of two words from code for one lane, which says
// false to exit. Neighbouring lanes with equal arguments share one answer.
//
//go:noinline
func perLane(name string, purity kernel.Purity, f func(w *worker, a, b uint64) (uint64, bool)) *kernel.Function {
	return &kernel.Function{Name: name, Purity: purity, Run: func(call *kernel.Call) {
		w, as, bs := workerOf(call), call.Args[0], call.Args[len(call.Args)-1]
		var a, b, result uint64
		for i, lane := range call.Lanes {
			if i == 0 || as[lane] != a || bs[lane] != b {
				var ok bool
				a, b = as[lane], bs[lane]
				if result, ok = f(w, a, b); !ok {
					call.Trap(lane)
					return
				}
			}
			call.Out[lane] = result
		}
	}}
}
