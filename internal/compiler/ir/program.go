package ir

import "slices"

// Lanes is the size of a batch: small enough that a kernel's values stay in the
// first-level cache, and that a lane's number fits a byte.
const Lanes = 256

// Value names the result of an instruction by its position. The zero Value is "none".
type Value int32

// NoExit is the exit of an instruction that cannot trap.
const NoExit = -1

// An Instruction is one step of a Program.
type Instruction struct {
	Op Op
	// Args of a Call are its mask and then the helper's arguments. Those of a
	// Fallback have the result of the inline form in between.
	Args []Value
	// Immediate is a constant's bits, a Fetch's Element, or the number of an
	// input, column or local.
	Immediate uint64
	Helper    *Helper
	// Exit is the number that the executor is told if the instruction traps.
	Exit int
	// Line says where in the source it comes from, by a number that the front end gives.
	Line int32
	// Uniform is set when every lane of every batch gets the same result, which
	// is then computed once, before the pass.
	Uniform bool
}

// HelperArgs returns the arguments that a Call or Fallback passes on.
func (in *Instruction) HelperArgs() []Value { return in.Args[in.Op.Arity():] }

// A Column is an array with a cell for each lane, supplied for each batch.
type Column struct {
	Name    string
	Element Element
}

// A Source supplies the word of an Input.
type Source struct {
	Name string
	// Key is equal for sources that read the same thing.
	Key any
	// Read is called before a pass, and again whenever other code has run in it.
	Read func() uint64
}

// Program is a finished list of instructions.
type Program struct {
	Code    []Instruction
	Columns []Column
	Sources []Source
}

// Clone returns a copy that passes may change.
func (p *Program) Clone() *Program {
	return &Program{slices.Clone(p.Code), slices.Clip(p.Columns), slices.Clip(p.Sources)}
}

// Exits lists the exits at which the program can trap, in program order.
func (p *Program) Exits() []int {
	var exits []int
	for _, in := range p.Code {
		if in.Op != Nop && in.Exit != NoExit {
			exits = append(exits, in.Exit)
		}
	}
	return exits
}

// Uses reports whether the program loads and whether it stores a column.
func (p *Program) Uses(column int) (loads, stores bool) {
	for _, in := range p.Code {
		if in.Immediate == uint64(column) {
			loads = loads || in.Op == Load
			stores = stores || in.Op == Store
		}
	}
	return loads, stores
}

// Cost estimates the work for one lane, in additions.
func (p *Program) Cost() int { return cost(p.Code) }

func cost(code []Instruction) int {
	total := 0
	for _, in := range code {
		if !in.Uniform {
			total += ops[in.Op].cost
		}
	}
	return total
}

// Partners pairs each If with its End and each Loop with its Repeat, both ways.
func (p *Program) Partners() []int {
	partner := make([]int, len(p.Code))
	var open []int
	for v, in := range p.Code {
		switch in.Op {
		case If, Loop:
			open = append(open, v)
		case End, Repeat:
			start := open[len(open)-1]
			open = open[:len(open)-1]
			partner[start], partner[v] = v, start
		}
	}
	return partner
}

// CostByLine divides Cost among the lines, taking each loop to run several rounds.
func (p *Program) CostByLine(add func(line int32, cost float64)) {
	const rounds = 8
	weight := 1.0
	for _, in := range p.Code {
		switch {
		case in.Op == Loop:
			weight *= rounds
		case in.Op == Repeat:
			weight /= rounds
		case !in.Uniform:
			add(in.Line, float64(weight*float64(ops[in.Op].cost)))
		}
	}
}
