package ir

// simplify returns a value that equals op applied to args, or 0 if it finds none.
func (b *Builder) simplify(op Op, args []Value) Value {
	var words [3]uint64
	constants := 0
	for i, arg := range args {
		if w, ok := b.Constant(arg); ok {
			words[i] = w
			constants++
		}
	}
	if constants == len(args) {
		return b.Bits(Evaluate(op, words[0], words[1], words[2]))
	}
	switch op {
	case And:
		return b.simplifyAnd(args[0], args[1])
	case Or:
		return b.simplifyOr(args[0], args[1])
	case AndNot:
		return b.simplifyAndNot(args[0], args[1])
	case Select:
		return b.simplifySelect(args[0], args[1], args[2])
	case Same:
		return b.simplifySame(args[0], args[1])
	case ShiftLeft, ShiftRight, AddInt, SubInt:
		if args[1] == b.False {
			return args[0]
		}
	case LessInt:
		if args[1] == b.False && b.signless(args[0]) {
			return b.False
		}
	}
	return 0
}

// signless reports whether the top bit of v is sure to be clear.
func (b *Builder) signless(v Value) bool {
	switch in := b.Code[v]; {
	case b.closed[v]:
		return false
	case in.Op == And:
		w, constant := b.Constant(in.Args[1])
		return constant && int64(w) >= 0
	default:
		return in.Op == ShiftRight
	}
}

// negated returns x if v is "not x", and otherwise 0.
func (b *Builder) negated(v Value) Value {
	if in := b.Code[v]; in.Op == AndNot && in.Args[0] == b.True && !b.closed[v] {
		return in.Args[1]
	}
	return 0
}

func (b *Builder) simplifyAnd(x, y Value) Value {
	switch {
	case b.implies(x, y, 0):
		return x
	case b.implies(y, x, 0):
		return y
	case b.negated(y) != 0:
		return b.Op(AndNot, x, b.negated(y))
	}
	return 0
}

func (b *Builder) simplifyOr(x, y Value) Value {
	switch {
	case b.implies(x, y, 0):
		return y
	case b.implies(y, x, 0):
		return x
	}
	return 0
}

func (b *Builder) simplifyAndNot(x, y Value) Value {
	switch {
	case y == b.False:
		return x
	case b.implies(x, y, 0):
		return b.False
	case b.negated(y) != 0:
		return b.Op(And, x, b.negated(y))
	}
	return 0
}

func (b *Builder) simplifySelect(mask, on, off Value) Value {
	switch {
	case mask == b.True || on == off:
		return on
	case mask == b.False:
		return off
	case off == b.False:
		return b.Op(And, mask, on)
	case on == b.False:
		return b.Op(AndNot, off, mask)
	case on == b.True:
		return b.Op(Or, mask, off)
	case b.negated(mask) != 0:
		return b.Op(Select, b.negated(mask), off, on)
	}
	return 0
}

func (b *Builder) simplifySame(x, y Value) Value {
	if x == y {
		return b.True
	}
	// Testing a choice between two constants gives back the mask that chose.
	if in := b.Code[x]; in.Op == Select && !b.closed[x] && b.Code[y].Op == Const &&
		b.Code[in.Args[1]].Op == Const && b.Code[in.Args[2]].Op == Const {
		return b.Op(Select, in.Args[0], b.Op(Same, in.Args[1], y), b.Op(Same, in.Args[2], y))
	}
	return 0
}

// implies reports whether every bit set in x is sure to be set in y. Nothing is
// sure of a closed value, which may have been skipped.
func (b *Builder) implies(x, y Value, depth int) bool {
	if x == y || x == b.False || y == b.True {
		return true
	}
	in := b.Code[x]
	if b.closed[x] || b.closed[y] || depth > 8 || in.Op != And && in.Op != AndNot {
		return false
	}
	return b.implies(in.Args[0], y, depth+1) || in.Op == And && b.implies(in.Args[1], y, depth+1)
}
