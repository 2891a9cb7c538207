package portable

import (
	"math"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// Apply runs a lane-wise operation over whole slices. Go neither unrolls
// nor vectorises, so the commonest operations take four lanes a round.
func Apply(op ir.Op, out, a, b, c []uint64) {
	done := len(out) &^ 3
	switch op {
	case ir.Add, ir.Sub, ir.Mul, ir.Div:
		arithmetic(op, floats(out[:done]), floats(a), floats(b))
	case ir.And, ir.Or, ir.AndNot:
		logic(op, out[:done], a, b)
	case ir.Select:
		choose(out[:done], a, b, c)
	case ir.Less, ir.LessEqual, ir.Equal, ir.Same, ir.Min, ir.Max:
		compare(op, out, a, b)
		return
	case ir.Sqrt, ir.Floor, ir.Ceil, ir.Trunc, ir.Round, ir.Narrow:
		unary(op, floats(out), floats(a))
		return
	default:
		done = 0
	}
	if op.Arity() < 3 {
		c = b
	}
	for i := done; i < len(out); i++ {
		out[i] = ir.Evaluate(op, a[i], b[i], c[i])
	}
}

func arithmetic(op ir.Op, out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case ir.Add:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]+b[i], a[i+1]+b[i+1], a[i+2]+b[i+2], a[i+3]+b[i+3]
		}
	case ir.Sub:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]-b[i], a[i+1]-b[i+1], a[i+2]-b[i+2], a[i+3]-b[i+3]
		}
	case ir.Mul:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]*b[i], a[i+1]*b[i+1], a[i+2]*b[i+2], a[i+3]*b[i+3]
		}
	case ir.Div:
		for i := range out {
			out[i] = a[i] / b[i]
		}
	}
}

func logic(op ir.Op, out, a, b []uint64) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case ir.And:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]&b[i], a[i+1]&b[i+1], a[i+2]&b[i+2], a[i+3]&b[i+3]
		}
	case ir.Or:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]|b[i], a[i+1]|b[i+1], a[i+2]|b[i+2], a[i+3]|b[i+3]
		}
	case ir.AndNot:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]&^b[i], a[i+1]&^b[i+1], a[i+2]&^b[i+2], a[i+3]&^b[i+3]
		}
	}
}

func choose(out, mask, on, off []uint64) {
	mask, on, off = mask[:len(out)], on[:len(out)], off[:len(out)]
	for i := 0; i < len(out)-1; i += 2 {
		out[i], out[i+1] = ir.Blend(mask[i], on[i], off[i]), ir.Blend(mask[i+1], on[i+1], off[i+1])
	}
}

func compare(op ir.Op, out, a, b []uint64) {
	a, b = a[:len(out)], b[:len(out)]
	x, y := floats(a)[:len(out)], floats(b)[:len(out)]
	switch op {
	case ir.Less:
		for i := range out {
			out[i] = ir.Mask(x[i] < y[i])
		}
	case ir.LessEqual:
		for i := range out {
			out[i] = ir.Mask(x[i] <= y[i])
		}
	case ir.Equal:
		for i := range out {
			out[i] = ir.Mask(x[i] == y[i])
		}
	case ir.Same:
		for i := range out {
			out[i] = ir.Mask(a[i] == b[i])
		}
	case ir.Min:
		for i := range out {
			out[i] = ir.Blend(ir.Mask(x[i] < y[i]), a[i], b[i])
		}
	case ir.Max:
		for i := range out {
			out[i] = ir.Blend(ir.Mask(x[i] > y[i]), a[i], b[i])
		}
	}
}

func unary(op ir.Op, out, a []float64) {
	a = a[:len(out)]
	switch op {
	case ir.Sqrt:
		for i, x := range a {
			out[i] = math.Sqrt(x)
		}
	case ir.Floor:
		for i, x := range a {
			out[i] = math.Floor(x)
		}
	case ir.Ceil:
		for i, x := range a {
			out[i] = math.Ceil(x)
		}
	case ir.Trunc:
		for i, x := range a {
			out[i] = math.Trunc(x)
		}
	case ir.Round:
		for i, x := range a {
			out[i] = math.RoundToEven(x)
		}
	case ir.Narrow:
		for i, x := range a {
			out[i] = float64(float32(x))
		}
	}
}
