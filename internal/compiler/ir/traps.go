package ir

// removeImpossibleTraps drops each trap whose mask cannot be on, such as the check
// that a result is a number under a branch which has ruled out nil. A kernel
// without traps is cheaper on several threads, which need not be able to undo it.
//
// It supposes the mask to be on, and follows what that forces on the masks that it
// is made of, until one must be both on and off. Skipping an If changes no lane
// that matters, so the reasoning may take every instruction to have run.
func removeImpossibleTraps(p *Program, _ Options) {
	facts := facts{code: p.Code, known: map[Value]bool{}}
	for v, in := range p.Code {
		if in.Op == Trap && !facts.possible(in.Args[0]) {
			p.Code[v] = Instruction{}
		}
	}
}

// facts is what is supposed of one lane's masks.
type facts struct {
	code  []Instruction
	known map[Value]bool
	order []Value
}

// maxFacts bounds the search, which may then miss a contradiction but never finds a false one.
const maxFacts = 64

func (f *facts) possible(mask Value) bool {
	clear(f.known)
	f.order = f.order[:0]
	f.suppose(mask, true)
	for settled := 0; settled < len(f.order); {
		settled = len(f.order)
		for i := 0; i < len(f.order); i++ {
			if !f.propagate(f.order[i]) {
				return false
			}
		}
	}
	return true
}

// suppose reports whether a fact agrees with the others.
func (f *facts) suppose(v Value, on bool) bool {
	if earlier, known := f.known[v]; known {
		return earlier == on
	}
	if len(f.order) < maxFacts {
		f.known[v], f.order = on, append(f.order, v)
	}
	return true
}

func (f *facts) is(v Value, on bool) bool {
	if in := f.code[v]; in.Op == Const {
		return in.Immediate == Mask(on)
	}
	earlier, known := f.known[v]
	return known && earlier == on
}

// propagate draws the conclusions from one fact, and reports whether they agree with the others.
func (f *facts) propagate(v Value) bool {
	in, on := f.code[v], f.known[v]
	// both says that the result is as given only if the two operands are as given.
	both := func(result, first, second bool) bool {
		switch a, b := in.Args[0], in.Args[1]; {
		case on == result:
			return f.suppose(a, first) && f.suppose(b, second)
		case f.is(a, first):
			return f.suppose(b, !second)
		case f.is(b, second):
			return f.suppose(a, !first)
		}
		return true
	}
	switch in.Op {
	case Const:
		return !f.is(v, !on)
	case And:
		return both(true, true, true)
	case AndNot:
		return both(true, true, false)
	case Or:
		return both(false, false, false)
	case Select:
		for i, side := range [...]bool{true, false} {
			if f.is(in.Args[0], side) {
				return f.suppose(in.Args[1+i], on)
			} else if f.is(in.Args[1+i], !on) {
				return f.suppose(in.Args[0], !side)
			}
		}
	}
	return true
}
