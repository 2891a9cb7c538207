package kernel

import (
	"fmt"
	"math"
	"strings"
)

// Lanes is the size of a batch: small enough that a kernel's registers stay in
// the first-level cache, and a lane number fits a byte.
const Lanes = 256

// Register holds one word for each lane.
type Register [Lanes]uint64

// Floats views the words as the float64s they hold. Both types are 8 plain bytes.
func (r *Register) Floats() *[Lanes]float64 { return (*[Lanes]float64)(floats(r[:])) }

// Value names the result of an instruction. The zero Value is "none".
type Value int32

// Column is an array with a cell for each lane, supplied for each batch.
type Column struct {
	Name    string
	Element Element
}

// Purity says what the builder may do with calls of a Function.
type Purity uint8

const (
	// Acts means that a call runs exactly where it stands.
	Acts Purity = iota
	// Observes means that a call may be dropped if its result is unused.
	Observes
	// Stable means that equal arguments also give equal results within a batch.
	Stable
	// Pure means that they always do, and that any arguments are safe.
	Pure
)

// Function is Go code that a program calls for what the IR cannot express.
type Function struct {
	Name   string
	Purity Purity
	// BatchOnly makes the Serial backend leave out its calls.
	BatchOnly bool
	Run       func(*Call)
}

// Call is what a Function works on. It must touch only the listed lanes.
type Call struct {
	Lanes []uint8
	Args  []*Register
	Out   *Register
	// Frame is nil for a Pure function.
	Frame *Frame

	reason int
}

// Trap gives up on a lane and on all after it, so the function may return at
// once. Only a call made by [Builder.TryCall] may use it.
func (c *Call) Trap(lane uint8) {
	if first := c.Frame.Lane() + int(lane); first < c.Frame.limit() {
		c.Frame.cut(first, c.reason)
	}
}

type instruction struct {
	op Op
	// args of a call are its mask and then its arguments.
	args []Value
	// immediate is a constant's bits, or the number of a uniform, column or trap.
	immediate uint64
	function  *Function
	// uniform is set when all lanes of all batches get the same result.
	uniform bool
	// traps is set when it may end the batch, with immediate as the reason.
	traps bool
}

// Program is a finished list of instructions.
type Program struct {
	code     []instruction
	columns  []Column
	uniforms []string
}

// Traps lists the reasons for which the program can trap, in program order.
func (p *Program) Traps() []int {
	var reasons []int
	for _, in := range p.code {
		if in.traps {
			reasons = append(reasons, int(in.immediate))
		}
	}
	return reasons
}

// Uses reports whether the program loads and whether it stores a column.
func (p *Program) Uses(column int) (loads, stores bool) {
	for _, in := range p.code {
		if in.immediate == uint64(column) {
			loads = loads || in.op == opLoad
			stores = stores || in.op == opStore
		}
	}
	return loads, stores
}

// Cost estimates the work for one lane, in additions.
func (p *Program) Cost() int { return cost(p.code) }

func cost(code []instruction) int {
	total := 0
	for _, in := range code {
		if !in.uniform {
			total += ops[in.op].cost
		}
	}
	return total
}

// String lists the program, one instruction to a line.
func (p *Program) String() string {
	var out strings.Builder
	depth := 0
	for v, in := range p.code {
		if in.op <= opUniform {
			continue
		}
		if in.op == opEnd || in.op == opRepeat {
			depth--
		}
		out.WriteString(strings.Repeat("  ", depth))
		if in.hasResult() {
			fmt.Fprintf(&out, "v%d = ", v)
		}
		out.WriteString(strings.Join(p.words(in), " ") + "\n")
		if in.op == opIf || in.op == opLoop {
			depth++
		}
	}
	return out.String()
}

func (p *Program) words(in instruction) []string {
	words := []string{ops[in.op].name}
	switch in.op {
	case opLoad, opStore:
		words = append(words, p.columns[in.immediate].Name)
	case opCall:
		words = append(words, in.function.Name)
	}
	for _, arg := range in.args {
		words = append(words, p.operand(arg))
	}
	if in.traps {
		words = append(words, fmt.Sprintf("exit#%d", in.immediate))
	}
	return words
}

func (p *Program) operand(v Value) string {
	switch in := p.code[v]; {
	case in.op == opUniform:
		return "$" + p.uniforms[in.immediate]
	case in.op != opConst:
		return fmt.Sprintf("v%d", v)
	case in.immediate == On:
		return "on"
	case math.IsNaN(float(in.immediate)):
		return fmt.Sprintf("%#x", in.immediate)
	default:
		return fmt.Sprint(float(in.immediate))
	}
}

func (in *instruction) hasResult() bool {
	return in.op != nop && in.op <= opLoad || in.op == opPhi || in.op == opCall
}
