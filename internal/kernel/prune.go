package kernel

// prune turns every instruction that cannot affect the outcome into a nop.
func prune(code []instruction) {
	live := make([]bool, len(code))
	ends := regionEnds(code)
	for changed := true; changed; {
		changed = false
		nextLive := len(code)
		for v := len(code) - 1; v > 0; v-- {
			in := &code[v]
			needed := live[v]
			switch in.op {
			case opStore, opTrap, opLoop, opRepeat:
				needed = true
			case opCall:
				needed = needed || in.traps || in.function.Purity == Acts
			case opSet:
				needed = live[in.args[0]]
			case opIf:
				needed = nextLive < ends[v]
				live[ends[v]] = needed
			}
			if !needed {
				continue
			}
			live[v] = true
			if !in.uniform {
				nextLive = v
			}
			for _, arg := range in.args {
				changed = changed || !live[arg] && code[arg].op == opPhi
				live[arg] = true
			}
		}
	}
	for v := range code {
		if !live[v] {
			code[v] = instruction{}
		}
	}
}

// regionEnds pairs each If with its End and each Loop with its Repeat, both ways.
func regionEnds(code []instruction) []int {
	partner := make([]int, len(code))
	var open []int
	for v, in := range code {
		switch in.op {
		case opIf, opLoop:
			open = append(open, v)
		case opEnd, opRepeat:
			start := open[len(open)-1]
			open = open[:len(open)-1]
			partner[start], partner[v] = v, start
		}
	}
	return partner
}

// flatten removes each If that guards less work than the test is worth.
func flatten(code []instruction, worthwhile int) {
	for start, end := range regionEnds(code) {
		if code[start].op != opIf {
			continue
		}
		if in := code[code[start].args[0]]; in.op == opConst && in.immediate == On || cost(code[start+1:end]) < worthwhile {
			code[start], code[end] = instruction{}, instruction{}
		}
	}
	prune(code)
}
