package kernel

import "math"

// Op is the operation of an instruction.
type Op uint8

// The lane-wise operations are Copy to Select. To add one, extend ops, evaluate,
// the portable loops and the AVX2 tables.
const (
	nop Op = iota
	opConst
	opUniform

	Copy
	Sqrt
	Floor
	Ceil
	Trunc
	Narrow // rounds to the nearest float32
	Add
	Sub
	Mul
	Div
	Min // a if a < b, else b
	Max // a if a > b, else b
	Less
	LessEqual
	Equal
	Same // the bits are equal
	And
	Or
	Xor
	AndNot    // a and not b
	AddBits   // as whole numbers
	MulHalves // the product of the low 32 bits of each
	ShiftLeft
	ShiftRight
	Select // b where mask a is on, else c

	opLoad
	opStore
	opTrap
	opPhi
	opSet
	opCall
	opIf
	opEnd
	opLoop
	opRepeat
)

// ops gives each operation's name, and its rough cost in additions.
var ops = [...]struct {
	name string
	cost int
}{
	nop: {"nop", 0}, opConst: {"const", 0}, opUniform: {"uniform", 0},
	Copy: {"copy", 1}, Sqrt: {"sqrt", 16}, Floor: {"floor", 1}, Ceil: {"ceil", 1}, Trunc: {"trunc", 1},
	Narrow: {"narrow", 3}, Add: {"add", 1}, Sub: {"sub", 1}, Mul: {"mul", 1}, Div: {"div", 9},
	Min: {"min", 1}, Max: {"max", 1}, Less: {"less", 1}, LessEqual: {"less_equal", 1},
	Equal: {"equal", 1}, Same: {"same", 1}, And: {"and", 1}, Or: {"or", 1}, Xor: {"xor", 1},
	AddBits: {"add_bits", 1}, MulHalves: {"mul_halves", 1}, ShiftLeft: {"shift_left", 1}, ShiftRight: {"shift_right", 1},
	AndNot: {"and_not", 1}, Select: {"select", 1},
	opLoad: {"load", 1}, opStore: {"store", 2}, opTrap: {"trap", 1}, opPhi: {"phi", 1}, opSet: {"set", 1},
	opCall: {"call", 40}, opIf: {"if", 1}, opEnd: {"end", 0}, opLoop: {"loop", 200}, opRepeat: {"repeat", 1},
}

// straight reports whether op can run inside one fused loop over the lanes.
func (op Op) straight() bool { return op >= Copy && op <= opSet }

// On is a mask word for a lane that takes part.
const On = ^uint64(0)

// Mask returns the mask word for b.
func Mask(b bool) uint64 {
	// Go makes this form, unlike the plain one, without a branch.
	var bit uint64
	if b {
		bit = 1
	}
	return -bit
}

func word(x float64) uint64  { return math.Float64bits(x) }
func float(w uint64) float64 { return math.Float64frombits(w) }

// evaluate defines the lane-wise operations. Every backend must agree with it.
func evaluate(op Op, a, b, c uint64) uint64 {
	x, y := float(a), float(b)
	switch op {
	case Sqrt:
		return word(math.Sqrt(x))
	case Floor:
		return word(math.Floor(x))
	case Ceil:
		return word(math.Ceil(x))
	case Trunc:
		return word(math.Trunc(x))
	case Narrow:
		return word(float64(float32(x)))
	case Add:
		return word(x + y)
	case Sub:
		return word(x - y)
	case Mul:
		return word(x * y)
	case Div:
		return word(x / y)
	case Min:
		return blend(Mask(x < y), a, b)
	case Max:
		return blend(Mask(x > y), a, b)
	case Less:
		return Mask(x < y)
	case LessEqual:
		return Mask(x <= y)
	case Equal:
		return Mask(x == y)
	case Same:
		return Mask(a == b)
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case AndNot:
		return a &^ b
	case AddBits:
		return a + b
	case MulHalves:
		return uint64(uint32(a)) * uint64(uint32(b))
	case ShiftLeft:
		return a << b
	case ShiftRight:
		return a >> b
	case Select:
		return blend(a, b, c)
	}
	return a
}

func blend(mask, on, off uint64) uint64 { return off ^ (off^on)&mask }
