package ir

import "slices"

// Builder makes a Program. It folds constants and reuses equal computations.
type Builder struct {
	Program
	// True and False are the masks with every lane on and off. False is also 0 and 0.0.
	True, False Value
	// Line, if set, gives each new instruction its line.
	Line func() int32

	known map[signature]Value
	calls map[*Helper][]Value
	// closed marks values made inside an If or Loop that has ended.
	closed []bool
	open   []Value
}

type signature struct {
	op        Op
	args      [3]Value
	immediate uint64
}

func signatureOf(in Instruction) signature {
	key := signature{op: in.Op, immediate: in.Immediate}
	copy(key.args[:], in.Args)
	return key
}

// NewBuilder returns a Builder with an empty program.
func NewBuilder() *Builder {
	b := &Builder{known: map[signature]Value{}, calls: map[*Helper][]Value{}}
	b.append(Instruction{})
	b.True, b.False = b.Bits(On), b.Bits(0)
	return b
}

func (b *Builder) append(in Instruction) Value { return b.appendTrapping(in, NoExit) }

func (b *Builder) appendTrapping(in Instruction, exit int) Value {
	if in.Exit = exit; b.Line != nil {
		in.Line = b.Line()
	}
	b.Code, b.closed = append(b.Code, in), append(b.closed, false)
	return Value(len(b.Code) - 1)
}

// reuse returns an equal instruction that is sure to have run, or adds this one.
func (b *Builder) reuse(in Instruction) Value {
	key := signatureOf(in)
	if v, ok := b.known[key]; ok && !b.closed[v] {
		return v
	}
	b.known[key] = b.append(in)
	return b.known[key]
}

// Bits returns a constant word.
func (b *Builder) Bits(w uint64) Value {
	return b.reuse(Instruction{Op: Const, Immediate: w, Uniform: true})
}

// Number returns a constant float64.
func (b *Builder) Number(x float64) Value { return b.Bits(Word(x)) }

// Constant returns v's word if it is a constant.
func (b *Builder) Constant(v Value) (uint64, bool) {
	return b.Code[v].Immediate, b.Code[v].Op == Const
}

// Input returns a word that is read before the pass. The arguments are those of a [Source].
func (b *Builder) Input(name string, key any, read func() uint64) Value {
	i := slices.IndexFunc(b.Sources, func(s Source) bool { return s.Key == key })
	if i < 0 {
		i, b.Sources = len(b.Sources), append(b.Sources, Source{name, key, read})
	}
	return b.reuse(Instruction{Op: Input, Immediate: uint64(i), Uniform: true})
}

// NewColumn declares a column, and returns its number.
func (b *Builder) NewColumn(column Column) int {
	b.Columns = append(b.Columns, column)
	return len(b.Columns) - 1
}

// Load reads a column as it was when the batch began.
func (b *Builder) Load(column int) Value {
	return b.reuse(Instruction{Op: Load, Immediate: uint64(column)})
}

// Local reads one of [Invocation.Locals] as it is now.
func (b *Builder) Local(index int) Value {
	return b.append(Instruction{Op: Local, Immediate: uint64(index)})
}

// Op applies a lane-wise operation.
func (b *Builder) Op(op Op, args ...Value) Value {
	if v := b.simplify(op, args); v != 0 {
		return v
	}
	return b.reuse(Instruction{Op: op, Args: slices.Clone(args), Uniform: b.allUniform(args)})
}

// Not inverts a mask.
func (b *Builder) Not(mask Value) Value { return b.Op(AndNot, b.True, mask) }

// Abs clears the sign of a float.
func (b *Builder) Abs(x Value) Value { return b.Op(And, x, b.Bits(1<<63-1)) }

// ShiftLeft shifts by 0 to 63 bits.
func (b *Builder) ShiftLeft(x Value, bits int) Value { return b.Op(ShiftLeft, x, b.Bits(uint64(bits))) }

// ShiftRight shifts by 0 to 63 bits.
func (b *Builder) ShiftRight(x Value, bits int) Value {
	return b.Op(ShiftRight, x, b.Bits(uint64(bits)))
}

func (b *Builder) allUniform(args []Value) bool {
	return !slices.ContainsFunc(args, func(v Value) bool { return !b.Code[v].Uniform })
}

// Call runs a Helper on the lanes of mask. Other lanes get garbage.
func (b *Builder) Call(helper *Helper, mask Value, args ...Value) Value {
	return b.TryCall(helper, NoExit, mask, args...)
}

// TryCall is Call for a helper that may trap, at the given exit.
func (b *Builder) TryCall(helper *Helper, exit int, mask Value, args ...Value) Value {
	uniform := helper.Purity == Pure && b.allUniform(args)
	if uniform {
		mask = b.True
	}
	for _, v := range b.calls[helper] {
		if in := &b.Code[v]; helper.Purity >= Stable && !b.closed[v] && slices.Equal(in.Args[1:], args) && b.implies(mask, in.Args[0], 0) {
			return v
		}
	}
	v := b.appendTrapping(Instruction{Op: Call, Helper: helper, Args: append([]Value{mask}, args...), Uniform: uniform}, exit)
	b.calls[helper] = append(b.calls[helper], v)
	return v
}

// Trap gives up on the first lane of mask and on all after it.
func (b *Builder) Trap(mask Value, exit int) {
	in := Instruction{Op: Trap, Args: []Value{mask}}
	if earlier, ok := b.known[signatureOf(in)]; mask != b.False && (!ok || b.closed[earlier]) {
		b.known[signatureOf(in)] = b.appendTrapping(in, exit)
	}
}

// If starts code that may be skipped when no lane of mask is on. End closes it.
func (b *Builder) If(mask Value) {
	b.open = append(b.open, b.append(Instruction{Op: If, Args: []Value{mask}}))
}

// End closes the innermost If.
func (b *Builder) End() { b.close(Instruction{Op: End}, NoExit) }

// Phi declares a value that the next Loop carries from round to round. After
// the loop it holds what the last round gave it.
func (b *Builder) Phi(initial Value) Value {
	return b.append(Instruction{Op: Phi, Args: []Value{initial}})
}

// Loop starts code that runs at least once. Repeat closes it.
func (b *Builder) Loop() { b.open = append(b.open, b.append(Instruction{Op: Loop})) }

// Repeat gives each phi its next value, then runs the innermost Loop again if any
// lane of the phi running is on. When the executor says to stop, it traps instead.
func (b *Builder) Repeat(running Value, exit int, phis, next []Value) {
	next = b.detach(next, Phi)
	for i, phi := range phis {
		b.append(Instruction{Op: Set, Args: []Value{phi, next[i]}})
	}
	b.close(Instruction{Op: Repeat, Args: []Value{running}}, exit)
}

// detach copies the values made by op, whose memory is about to be overwritten.
func (b *Builder) detach(values []Value, op Op) []Value {
	values = slices.Clone(values)
	for i, v := range values {
		if b.Code[v].Op == op {
			values[i] = b.append(Instruction{Op: Copy, Args: []Value{v}})
		}
	}
	return values
}

func (b *Builder) close(in Instruction, exit int) {
	start := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	for v := start; int(v) < len(b.Code); v++ {
		b.closed[v] = !b.Code[v].Uniform
	}
	b.appendTrapping(in, exit)
}

// Len is the number of instructions so far.
func (b *Builder) Len() int { return len(b.Code) }

// Truncate forgets all but the first n instructions. Declarations stay.
func (b *Builder) Truncate(n int) {
	for _, in := range b.Code[n:] {
		if key := signatureOf(in); int(b.known[key]) >= n {
			delete(b.known, key)
		}
		if calls := b.calls[in.Helper]; in.Op == Call {
			b.calls[in.Helper] = calls[:len(calls)-1]
		}
	}
	b.Code, b.closed = b.Code[:n], b.closed[:n]
	b.open = slices.DeleteFunc(b.open, func(v Value) bool { return int(v) >= n })
}

// Finish ends the program by storing each value to its column, in all lanes.
func (b *Builder) Finish(columns []int, values []Value) *Program {
	for i, v := range b.detach(values, Load) {
		b.append(Instruction{Op: Store, Args: []Value{v}, Immediate: uint64(columns[i])})
	}
	program := b.Program
	removeDeadCode(&program)
	return &program
}
