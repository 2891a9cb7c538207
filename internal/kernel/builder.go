package kernel

import (
	"maps"
	"slices"
)

// Builder makes a Program. It folds constants and reuses equal computations.
type Builder struct {
	Program
	// True and False are the masks with every lane on and off. False is also 0.0.
	True, False Value

	known map[signature]Value
	// closed marks values made inside an If or Loop that has ended.
	closed []bool
	open   []Value
}

type signature struct {
	op        Op
	args      [3]Value
	immediate uint64
}

// NewBuilder returns a Builder with an empty program.
func NewBuilder() *Builder {
	b := &Builder{known: map[signature]Value{}}
	b.append(instruction{})
	b.True, b.False = b.Bits(On), b.Bits(0)
	return b
}

func (b *Builder) append(in instruction) Value {
	b.code = append(b.code, in)
	b.closed = append(b.closed, false)
	return Value(len(b.code) - 1)
}

// reuse returns an equal instruction that is sure to have run, or adds this one.
func (b *Builder) reuse(in instruction) Value {
	key := signature{op: in.op, immediate: in.immediate}
	copy(key.args[:], in.args)
	if v, ok := b.known[key]; ok && !b.closed[v] {
		return v
	}
	b.known[key] = b.append(in)
	return b.known[key]
}

// Bits returns a constant word.
func (b *Builder) Bits(w uint64) Value {
	return b.reuse(instruction{op: opConst, immediate: w, uniform: true})
}

// Number returns a constant float64.
func (b *Builder) Number(x float64) Value { return b.Bits(word(x)) }

// Constant returns v's word if it is a constant.
func (b *Builder) Constant(v Value) (uint64, bool) {
	return b.code[v].immediate, b.code[v].op == opConst
}

// NewUniform declares the next of the words given to [Frame.Bind].
func (b *Builder) NewUniform(name string) int {
	b.uniforms = append(b.uniforms, name)
	return len(b.uniforms) - 1
}

// Uniform reads a declared uniform.
func (b *Builder) Uniform(index int) Value {
	return b.reuse(instruction{op: opUniform, immediate: uint64(index), uniform: true})
}

// NewColumn declares the next of [Frame.Columns].
func (b *Builder) NewColumn(column Column) int {
	b.columns = append(b.columns, column)
	return len(b.columns) - 1
}

// Load reads a column as it was when the batch began.
func (b *Builder) Load(column int) Value {
	return b.reuse(instruction{op: opLoad, immediate: uint64(column)})
}

// Op applies a lane-wise operation.
func (b *Builder) Op(op Op, args ...Value) Value {
	if v := b.simplify(op, args); v != 0 {
		return v
	}
	return b.reuse(instruction{op: op, args: slices.Clone(args), uniform: b.allUniform(args)})
}

// Not inverts a mask.
func (b *Builder) Not(mask Value) Value { return b.Op(AndNot, b.True, mask) }

func (b *Builder) allUniform(args []Value) bool {
	return !slices.ContainsFunc(args, func(v Value) bool { return !b.code[v].uniform })
}

// Call runs a Function on the lanes of mask. Other lanes get garbage.
func (b *Builder) Call(function *Function, mask Value, args ...Value) Value {
	return b.TryCall(function, NoTrap, mask, args...)
}

// TryCall is Call for a function that may trap, for the given reason.
func (b *Builder) TryCall(function *Function, reason int, mask Value, args ...Value) Value {
	uniform := function.Purity == Pure && b.allUniform(args)
	if uniform {
		mask = b.True
	}
	for v := len(b.code) - 1; function.Purity >= Stable && v > 0; v-- {
		in := &b.code[v]
		if in.function == function && !b.closed[v] && slices.Equal(in.args[1:], args) && b.implies(mask, in.args[0], 0) {
			return Value(v)
		}
	}
	return b.append(instruction{
		op: opCall, function: function, args: append([]Value{mask}, args...),
		uniform: uniform, traps: reason != NoTrap, immediate: uint64(reason),
	})
}

// Trap gives up on the first lane of mask and on all after it.
func (b *Builder) Trap(mask Value, reason int) {
	key := signature{op: opTrap, args: [3]Value{mask}}
	if earlier, ok := b.known[key]; mask != b.False && (!ok || b.closed[earlier]) {
		b.known[key] = b.append(instruction{op: opTrap, args: []Value{mask}, traps: true, immediate: uint64(reason)})
	}
}

// If starts code that may be skipped when no lane of mask is on. End closes it.
func (b *Builder) If(mask Value) {
	b.open = append(b.open, b.append(instruction{op: opIf, args: []Value{mask}}))
}

// End closes the innermost If.
func (b *Builder) End() { b.close(instruction{op: opEnd}) }

// Phi declares a value that the next Loop carries from round to round. After
// the loop it holds what the last round gave it.
func (b *Builder) Phi(initial Value) Value {
	return b.append(instruction{op: opPhi, args: []Value{initial}})
}

// Loop starts code that runs at least once. Repeat closes it.
func (b *Builder) Loop() { b.open = append(b.open, b.append(instruction{op: opLoop})) }

// Repeat gives each phi its next value, then runs the innermost Loop again if
// any lane of the phi running is on. When [Frame.Stopped] says so, it traps instead.
func (b *Builder) Repeat(running Value, reason int, phis, next []Value) {
	next = b.detach(next, opPhi)
	for i, phi := range phis {
		b.append(instruction{op: opSet, args: []Value{phi, next[i]}})
	}
	b.close(instruction{op: opRepeat, args: []Value{running}, traps: true, immediate: uint64(reason)})
}

// detach copies the values made by op, whose memory is about to be overwritten.
func (b *Builder) detach(values []Value, op Op) []Value {
	values = slices.Clone(values)
	for i, v := range values {
		if b.code[v].op == op {
			values[i] = b.append(instruction{op: Copy, args: []Value{v}})
		}
	}
	return values
}

func (b *Builder) close(in instruction) {
	start := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	for v := start; int(v) < len(b.code); v++ {
		b.closed[v] = !b.code[v].uniform
	}
	b.append(in)
}

// Len is the number of instructions so far.
func (b *Builder) Len() int { return len(b.code) }

// Truncate forgets all but the first n instructions. Declarations stay.
func (b *Builder) Truncate(n int) {
	b.code, b.closed = b.code[:n], b.closed[:n]
	b.open = slices.DeleteFunc(b.open, func(v Value) bool { return int(v) >= n })
	maps.DeleteFunc(b.known, func(_ signature, v Value) bool { return int(v) >= n })
}

// Finish ends the program by storing each value to its column, in all lanes.
func (b *Builder) Finish(columns []int, values []Value) *Program {
	for i, v := range b.detach(values, opLoad) {
		b.append(instruction{op: opStore, args: []Value{v}, immediate: uint64(columns[i])})
	}
	program := b.Program
	prune(program.code)
	return &program
}

// Uniforms is the number of uniforms declared.
func (b *Builder) Uniforms() int { return len(b.uniforms) }
