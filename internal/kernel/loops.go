package kernel

import "math"

// applyLanes runs a lane-wise operation over whole slices. Go neither unrolls
// nor vectorises, so the commonest operations take four lanes a round.
func applyLanes(op Op, out, a, b, c []uint64) {
	done := len(out) &^ 3
	switch op {
	case Add, Sub, Mul, Div:
		arithmetic(op, floats(out[:done]), floats(a), floats(b))
	case And, Or, AndNot:
		logic(op, out[:done], a, b)
	case Select:
		choose(out[:done], a, b, c)
	case Xor, AddBits, MulHalves, ShiftLeft, ShiftRight:
		done = 0
	case Less, LessEqual, Equal, Same, Min, Max:
		compare(op, out, a, b)
		return
	default:
		unary(op, floats(out), floats(a))
		return
	}
	if op != Select {
		c = b
	}
	for i := done; i < len(out); i++ {
		out[i] = evaluate(op, a[i], b[i], c[i])
	}
}

func arithmetic(op Op, out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case Add:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]+b[i], a[i+1]+b[i+1], a[i+2]+b[i+2], a[i+3]+b[i+3]
		}
	case Sub:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]-b[i], a[i+1]-b[i+1], a[i+2]-b[i+2], a[i+3]-b[i+3]
		}
	case Mul:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]*b[i], a[i+1]*b[i+1], a[i+2]*b[i+2], a[i+3]*b[i+3]
		}
	case Div:
		for i := range out {
			out[i] = a[i] / b[i]
		}
	}
}

func logic(op Op, out, a, b []uint64) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case And:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]&b[i], a[i+1]&b[i+1], a[i+2]&b[i+2], a[i+3]&b[i+3]
		}
	case Or:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]|b[i], a[i+1]|b[i+1], a[i+2]|b[i+2], a[i+3]|b[i+3]
		}
	case AndNot:
		for i := 0; i < len(out)-3; i += 4 {
			out[i], out[i+1], out[i+2], out[i+3] = a[i]&^b[i], a[i+1]&^b[i+1], a[i+2]&^b[i+2], a[i+3]&^b[i+3]
		}
	}
}

func choose(out, mask, on, off []uint64) {
	mask, on, off = mask[:len(out)], on[:len(out)], off[:len(out)]
	for i := 0; i < len(out)-1; i += 2 {
		out[i], out[i+1] = blend(mask[i], on[i], off[i]), blend(mask[i+1], on[i+1], off[i+1])
	}
}

func compare(op Op, out, a, b []uint64) {
	a, b = a[:len(out)], b[:len(out)]
	x, y := floats(a)[:len(out)], floats(b)[:len(out)]
	switch op {
	case Less:
		for i := range out {
			out[i] = Mask(x[i] < y[i])
		}
	case LessEqual:
		for i := range out {
			out[i] = Mask(x[i] <= y[i])
		}
	case Equal:
		for i := range out {
			out[i] = Mask(x[i] == y[i])
		}
	case Same:
		for i := range out {
			out[i] = Mask(a[i] == b[i])
		}
	case Min:
		for i := range out {
			out[i] = blend(Mask(x[i] < y[i]), a[i], b[i])
		}
	case Max:
		for i := range out {
			out[i] = blend(Mask(x[i] > y[i]), a[i], b[i])
		}
	}
}

func unary(op Op, out, a []float64) {
	a = a[:len(out)]
	switch op {
	case Sqrt:
		for i, x := range a {
			out[i] = math.Sqrt(x)
		}
	case Floor:
		for i, x := range a {
			out[i] = math.Floor(x)
		}
	case Ceil:
		for i, x := range a {
			out[i] = math.Ceil(x)
		}
	case Trunc:
		for i, x := range a {
			out[i] = math.Trunc(x)
		}
	case Narrow:
		for i, x := range a {
			out[i] = float64(float32(x))
		}
	}
}
