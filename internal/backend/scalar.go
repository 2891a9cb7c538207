// Package backend is what a CPU must provide to run generated code. Each CPU has
// a folder with its encodings and its choice of instructions, and nothing else.
package backend

import "math"

// Register numbers an integer register, the same way on every CPU.
type Register int8

// Float numbers a floating-point register.
type Float int8

const (
	// NoRegister leaves out part of an Address.
	NoRegister Register = iota - 1
	// Frame points at the Saved registers that Enter was given.
	Frame
	// The scratch registers do not survive a return to Go.
	Scratch0
	Scratch1
	Scratch2
	// FirstRegister is the first that does.
	FirstRegister
)

// The floating-point registers are divided in the same way.
const (
	FloatScratch0 Float = iota
	FloatScratch1
	FirstFloat
)

// MaxRegisters bounds the numbers of each class of register.
const MaxRegisters = 16

// Saved holds the registers, by number, while Go runs.
type Saved struct{ Integers, Floats [MaxRegisters]uint64 }

// Address is Base + Index<<Shift + Offset. Shift is at most 3, and with a Base
// the Offset fits 32 bits.
type Address struct {
	Base, Index Register
	Shift       uint8
	Offset      int64
}

// Width is the size of a value in memory. A load extends it to the whole register.
type Width uint8

// The widths. For floats, Bits32 is a float32.
const (
	Bits64 Width = iota
	Bits32
	Signed32
	Bits16
	Bits8
)

// Op is an operation on 64-bit integers. Shifts are logical, and by a constant.
type Op uint8

// The integer operations.
const (
	Add Op = iota
	Subtract
	Multiply
	And
	Xor
	ShiftLeft
	ShiftRight
)

// FloatOp is an operation on float64s. Those from Sqrt on ignore their second operand.
type FloatOp uint8

// The floating-point operations.
const (
	FloatAdd FloatOp = iota
	FloatSubtract
	FloatMultiply
	FloatDivide
	Min // a if a < b, else b, also with NaN
	Max // a if a > b, else b
	Sqrt
	Floor
	Ceil
	Trunc
	Abs
)

// Apply returns the operation's result. Only the bits of a NaN depend on the CPU.
func (op FloatOp) Apply(a, b float64) float64 {
	if op == Min && a < b || op == Max && a > b {
		return a
	}
	return [...]float64{
		FloatAdd: a + b, FloatSubtract: a - b, FloatMultiply: a * b, FloatDivide: a / b, Min: b, Max: b,
		Sqrt: math.Sqrt(a), Floor: math.Floor(a), Ceil: math.Ceil(a), Trunc: math.Trunc(a), Abs: math.Abs(a),
	}[op]
}

// Condition compares two integers or two floats. With NaN, only the negated ones hold.
type Condition uint8

// Each condition is followed by its negation. Below is unsigned, and for integers only.
const (
	Equal Condition = iota
	NotEqual
	Less
	NotLess
	LessOrEqual
	NotLessOrEqual
	Below
	NotBelow
)

// Unless returns the condition itself, or its negation if negate is set.
func (c Condition) Unless(negate bool) Condition {
	if negate {
		return c ^ 1
	}
	return c
}

// Code is instructions that will lie Origin bytes into executable memory.
type Code struct {
	Origin int
	Bytes  []byte
}

// Here returns the position of the next instruction.
func (c *Code) Here() int { return c.Origin + len(c.Bytes) }

// Jump is a branch whose target is set by Link. It covers the positions from
// Start up to End, and reaches at least a megabyte.
type Jump struct{ Start, End int }

// Scalar appends instructions that work on one value at a time. None may change
// a numbered register other than its result.
type Scalar interface {
	Load(width Width, to Register, from Address)
	Store(width Width, to Address, from Register)
	LoadAddress(to Register, of Address)
	Constant(to Register, bits uint64)
	Move(to, from Register)
	Op(op Op, to, a, b Register)
	OpConstant(op Op, to, a Register, b int64)

	LoadFloat(width Width, to Float, from Address)
	StoreFloat(width Width, to Address, from Float)
	FloatConstant(to Float, x float64)
	MoveFloat(to, from Float)
	FloatOp(op FloatOp, to, a, b Float)
	// ClearUnless makes x 0 unless the condition holds of a and b.
	ClearUnless(when Condition, x, a, b Float)
	// Truncate rounds towards zero. Out of range, the result depends on the CPU.
	Truncate(to Register, from Float)
	Convert(to Float, from Register)

	Branch(when Condition, a, b Register) Jump
	BranchConstant(when Condition, a Register, b int64) Jump
	BranchFloat(when Condition, a, b Float) Jump
	Jump() Jump
	JumpTo(address Register)
	// Link sets or changes where a jump of this Code leads.
	Link(jump Jump, target int)
	// Return makes Enter return the result.
	Return(result int32)
}

// ScalarTarget is one CPU's scalar back end.
type ScalarTarget struct {
	// Registers and Floats are one past the highest numbers that the CPU has.
	Registers Register
	Floats    Float
	Assemble  func(*Code) Scalar
	// Enter loads the registers, calls code, and saves them again where Frame then
	// points. The code cannot be preempted, so it must return soon. Enter is nil if
	// this processor cannot run the target's code.
	Enter func(code uintptr, saved *Saved) (result int32, frame *Saved)
}
