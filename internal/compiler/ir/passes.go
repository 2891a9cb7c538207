package ir

import "fmt"

// Options says what a back end wants of the passes.
type Options struct {
	// Inlines reports whether to use a helper's inline form. Nil means never.
	Inlines func(*Helper) bool
	// BranchCost is the least work, in additions, that is worth a test to skip.
	BranchCost int
}

// A Pass is one rewrite of a program, which keeps its meaning.
type Pass struct {
	Name string
	Run  func(*Program, Options)
}

// Passes is what Optimize runs, in order.
var Passes = []Pass{
	{"impossible-traps", removeImpossibleTraps},
	{"inline-helpers", func(p *Program, o Options) { rebuild(p, o.Inlines) }},
	{"flatten-branches", flattenBranches},
	// Without the branches, more is sure to have run and so can be reused.
	{"simplify", func(p *Program, _ Options) { rebuild(p, nil) }},
	{"hoist-uniforms", hoistUniforms},
}

// Verifying makes Optimize check its input and the result of each pass. Tests set it.
var Verifying bool

// Optimize returns a program that is ready for a back end: it has its uniform
// instructions first, and no Nop after the first instruction.
func Optimize(original *Program, options Options) *Program {
	p := original.Clone()
	check := func(after string) {
		if !Verifying {
			return
		}
		if err := p.Verify(); err != nil {
			panic(fmt.Sprintf("ir: after %s: %v\n%s", after, err, p))
		}
	}
	check("building")
	for _, pass := range Passes {
		pass.Run(p, options)
		check(pass.Name)
	}
	return p
}

// maxInlined is the size of program beyond which helpers are called.
const maxInlined = 20000

// rebuild sends every instruction through a new Builder, which folds and reuses
// what it can and drops dead code. It replaces the calls that inlines chooses by
// their inline forms.
func rebuild(p *Program, inlines func(*Helper) bool) {
	b := NewBuilder()
	b.Columns, b.Sources = p.Columns, p.Sources
	renamed := make([]Value, len(p.Code))
	var phis, next, stored []Value
	var columns []int
	for v, in := range p.Code {
		in.Args = rename(in.Args, renamed)
		switch {
		case in.Op == Nop:
		case in.Op == Set:
			phis, next = append(phis, in.Args[0]), append(next, in.Args[1])
		case in.Op == Repeat:
			b.Repeat(in.Args[0], in.Exit, phis, next)
			phis, next = nil, nil
		case in.Op == Store:
			columns, stored = append(columns, int(in.Immediate)), append(stored, in.Args[0])
		case in.Op == Call && !in.Uniform && in.Helper.Inline != nil && inlines != nil && inlines(in.Helper) && b.Len() < maxInlined:
			renamed[v] = b.inline(in.Helper, in.Args[0], in.HelperArgs())
		default:
			renamed[v] = b.replay(in)
		}
	}
	*p = *b.Finish(columns, stored)
}

func rename(args, renamed []Value) []Value {
	result := make([]Value, len(args))
	for i, arg := range args {
		result[i] = renamed[arg]
	}
	return result
}

func (b *Builder) inline(helper *Helper, mask Value, args []Value) Value {
	result, missed := helper.Inline(b, args)
	if missed = b.Op(And, mask, missed); missed == b.False {
		return result
	}
	return b.append(Instruction{Op: Fallback, Helper: helper, Args: append([]Value{missed, result}, args...)})
}

// replay adds an instruction of another program, whose arguments have been renamed.
func (b *Builder) replay(in Instruction) Value {
	switch in.Op {
	case Const, Input, Load:
		return b.reuse(in)
	case Fetch:
		in.Uniform = b.allUniform(in.Args)
		return b.reuse(in)
	case Call:
		return b.TryCall(in.Helper, in.Exit, in.Args[0], in.HelperArgs()...)
	case Trap:
		b.Trap(in.Args[0], in.Exit)
	case If:
		b.If(in.Args[0])
	case Loop:
		b.Loop()
	case End:
		b.End()
	case Copy:
		return in.Args[0] // Repeat and Finish copy again what needs it
	case Local, Phi, Fallback:
		return b.append(in)
	default:
		return b.Op(in.Op, in.Args...)
	}
	return 0
}

// flattenBranches removes each If that guards less work than its test is worth.
func flattenBranches(p *Program, options Options) {
	for start, end := range p.Partners() {
		if p.Code[start].Op != If {
			continue
		}
		if mask := p.Code[p.Code[start].Args[0]]; mask.Op == Const && mask.Immediate == On || cost(p.Code[start+1:end]) < options.BranchCost {
			p.Code[start], p.Code[end] = Instruction{}, Instruction{}
		}
	}
}

// removeDeadCode turns every instruction that cannot affect the outcome into a Nop.
func removeDeadCode(p *Program) {
	code, ends := p.Code, p.Partners()
	live := make([]bool, len(code))
	// A phi that turns out to be live brings its Set to life, which comes later.
	for changed := true; changed; {
		changed = false
		nextLive := len(code)
		for v := len(code) - 1; v > 0; v-- {
			in := &code[v]
			needed := live[v]
			switch in.Op {
			case Store, Trap, Loop, Repeat:
				needed = true
			case Call:
				needed = needed || in.Exit != NoExit || in.Helper.Purity == Acts
			case Set:
				needed = live[in.Args[0]]
			case If:
				needed = nextLive < ends[v]
				live[ends[v]] = needed
			}
			if !needed {
				continue
			}
			live[v] = true
			if !in.Uniform {
				nextLive = v
			}
			for _, arg := range in.Args {
				changed = changed || !live[arg] && code[arg].Op == Phi
				live[arg] = true
			}
		}
	}
	for v := range code {
		if !live[v] {
			code[v] = Instruction{}
		}
	}
}

// hoistUniforms moves what is computed once for a pass to the front, and drops the Nops.
func hoistUniforms(p *Program, _ Options) {
	code, renamed := make([]Instruction, 1, len(p.Code)), make([]Value, len(p.Code))
	for _, uniform := range []bool{true, false} {
		for v, in := range p.Code {
			if in.Op != Nop && in.Uniform == uniform {
				in.Args = rename(in.Args, renamed)
				renamed[v], code = Value(len(code)), append(code, in)
			}
		}
	}
	p.Code = code
}
