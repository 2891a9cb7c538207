package ir

import "math"

// Op is the operation of an instruction.
type Op uint8

// Copy to Select work lane by lane, and [Evaluate] defines them.
const (
	Nop Op = iota
	Const
	Input // a word that the executor supplies for a whole pass

	Copy
	Sqrt
	Floor
	Ceil
	Trunc
	Round  // to the nearest whole number, with ties to even
	Narrow // to the nearest float32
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
	AndNot     // a and not b
	AddInt     // as whole numbers
	SubInt     // as whole numbers
	LessInt    // as signed whole numbers
	MulHalves  // the product of the low 32 bits of each
	ShiftLeft  // by a constant from 1 to 63
	ShiftRight // likewise, bringing in zeros
	MulAdd     // a*b + c, rounded once: only for algorithms that are defined by it
	Select     // b where mask a is on, else c

	Fetch    // reads an Element at each lane's address
	Local    // reads one of a thread's own words, which helpers set
	Load     // reads a column
	Store    // writes a column
	Trap     // gives up on the first lane of a mask, and on those after it
	Phi      // a value that a loop carries from round to round
	Set      // gives a phi its value for the next round
	Fallback // b, except that a helper computes the lanes of mask a
	Call     // runs a helper on the lanes of a mask
	If       // from here on they open or close a region
	End
	Loop
	Repeat
)

// ops gives each operation's name, its rough cost in additions, and its number
// of arguments, which is the least for those that take a helper.
var ops = [...]struct {
	name        string
	cost, arity int
}{
	Nop: {"nop", 0, 0}, Const: {"const", 0, 0}, Input: {"input", 0, 0},
	Copy: {"copy", 1, 1}, Sqrt: {"sqrt", 16, 1}, Floor: {"floor", 1, 1}, Ceil: {"ceil", 1, 1}, Trunc: {"trunc", 1, 1},
	Round: {"round", 1, 1}, Narrow: {"narrow", 3, 1},
	Add: {"add", 1, 2}, Sub: {"sub", 1, 2}, Mul: {"mul", 1, 2}, Div: {"div", 9, 2}, Min: {"min", 1, 2}, Max: {"max", 1, 2},
	Less: {"less", 1, 2}, LessEqual: {"less_equal", 1, 2}, Equal: {"equal", 1, 2}, Same: {"same", 1, 2},
	And: {"and", 1, 2}, Or: {"or", 1, 2}, Xor: {"xor", 1, 2}, AndNot: {"and_not", 1, 2},
	AddInt: {"add_int", 1, 2}, SubInt: {"sub_int", 1, 2}, LessInt: {"less_int", 1, 2}, MulHalves: {"mul_halves", 1, 2},
	ShiftLeft: {"shift_left", 1, 2}, ShiftRight: {"shift_right", 1, 2}, MulAdd: {"mul_add", 1, 3}, Select: {"select", 1, 3},
	Fetch: {"fetch", 12, 1}, Local: {"local", 1, 0}, Load: {"load", 1, 0}, Store: {"store", 2, 1}, Trap: {"trap", 1, 1},
	Phi: {"phi", 1, 1}, Set: {"set", 1, 2}, Fallback: {"fallback", 1, 2}, Call: {"call", 100, 1},
	If: {"if", 1, 1}, End: {"end", 0, 0}, Loop: {"loop", 200, 0}, Repeat: {"repeat", 1, 1},
}

func (op Op) String() string { return ops[op].name }

// Cost is the rough work of one lane, in additions.
func (op Op) Cost() int { return ops[op].cost }

// Arity is the number of arguments.
func (op Op) Arity() int { return ops[op].arity }

// LaneWise reports whether [Evaluate] defines op.
func (op Op) LaneWise() bool { return op >= Copy && op <= Select }

// HasResult reports whether op makes a value.
func (op Op) HasResult() bool {
	return op != Nop && op <= Load || op == Phi || op == Fallback || op == Call
}

// On is the mask of a lane that takes part.
const On = ^uint64(0)

// Mask returns the mask for b.
func Mask(b bool) uint64 {
	// Go compiles this form, unlike the plain one, without a branch.
	var bit uint64
	if b {
		bit = 1
	}
	return -bit
}

// Word returns the bits of x.
func Word(x float64) uint64 { return math.Float64bits(x) }

// Float returns the number with those bits.
func Float(w uint64) float64 { return math.Float64frombits(w) }

// Blend takes the bits of on where mask is set, and the rest from off.
func Blend(mask, on, off uint64) uint64 { return off ^ (off^on)&mask }

// Evaluate defines the lane-wise operations. Every back end must agree with it,
// the sign and payload of a NaN that arithmetic makes aside.
func Evaluate(op Op, a, b, c uint64) uint64 {
	x, y := Float(a), Float(b)
	switch op {
	case Sqrt:
		return Word(math.Sqrt(x))
	case Floor:
		return Word(math.Floor(x))
	case Ceil:
		return Word(math.Ceil(x))
	case Trunc:
		return Word(math.Trunc(x))
	case Round:
		return Word(math.RoundToEven(x))
	case Narrow:
		return Word(float64(float32(x)))
	case Add:
		return Word(x + y)
	case Sub:
		return Word(x - y)
	case Mul:
		return Word(x * y)
	case Div:
		return Word(x / y)
	case Min:
		return Blend(Mask(x < y), a, b)
	case Max:
		return Blend(Mask(x > y), a, b)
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
	case AddInt:
		return a + b
	case SubInt:
		return a - b
	case LessInt:
		return Mask(int64(a) < int64(b))
	case MulHalves:
		return uint64(uint32(a)) * uint64(uint32(b))
	case ShiftLeft:
		return a << b
	case ShiftRight:
		return a >> b
	case MulAdd:
		return Word(math.FMA(x, y, Float(c)))
	case Select:
		return Blend(a, b, c)
	}
	return a
}
