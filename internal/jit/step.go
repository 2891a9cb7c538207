package jit

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

const (
	// maxResults is how many results of a call generated code takes, where it wants them all.
	maxResults = 8
	// maxNesting bounds the runs of generated code that wait for a step, since each takes Go stack.
	maxNesting = 1000
)

// A step is one instruction that the interpreter executes for generated code.
type step struct {
	word            uint32
	inputs, outputs []operand
	// top is where the interpreter's registers end, and outcome gets the number of
	// results or the next instruction.
	top     int
	outcome *value
	// takesAll is set for a call that keeps all its results.
	takesAll bool
	// retry is where to go back to, if the step stands in for a subroutine that lacked a frame.
	retry int
	// mayAssign is set if it may break an assumption, and mayRunLua if it may yield or recurse.
	mayAssign, mayRunLua bool
}

// An operand is a value, and its index in state.registers.
type operand struct {
	index int
	*value
}

// step compiles any instruction that may have a metamethod or call a function.
func (c *compiler) step() {
	now := c.current()
	in, s := now.instruction(), &step{word: now.instruction().word, top: c.end()}
	first, count := now.locals+in.a, 1
	switch in.op {
	case lua.OP_TAILCALL, lua.OP_CALL:
		count = c.describeCall(s, in)
	case lua.OP_TFORLOOP:
		first, count = first+3, in.c
	case lua.OP_SELF:
		count = 2
	case lua.OP_SETTABLE, lua.OP_SETGLOBAL:
		count, s.mayAssign = 0, true
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE, lua.OP_SETLIST:
		count = 0
	case lua.OP_GETTABLE, lua.OP_GETGLOBAL, lua.OP_LEN, lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW:
	default:
		panic(abandoned)
	}
	if in.reads.has(lastRegister) {
		s.top = c.top
	}
	var inputs []*value
	for r := range s.top - now.locals {
		if in.reads.has(r) {
			c.unpin()
			v := c.get(r)
			c.escape(v)
			s.inputs, inputs = append(s.inputs, operand{index: now.locals + r}), append(inputs, v)
		}
	}
	callee := c.subroutineFor(in, inputs)
	if callee != nil {
		c.spillAll(inputs)
	}
	for i, v := range cloneValues(inputs, false) {
		s.inputs[i].value = v
	}
	outcome, results := c.newInteger(), make([]*value, count)
	s.outcome = new(*outcome)
	for i := range results {
		results[i] = c.newResult(dynamic, nil)
		s.outputs = append(s.outputs, operand{first + i, new(*results[i])})
	}
	before := c.clone(false)
	x := &exit{state: before, args: before.functions(), step: s}
	if callee != nil {
		c.callSubroutine(x, callee, inputs)
	} else {
		c.emitExit(c.asm, x)
	}
	x.resume = c.hot.Here()
	c.forgetRows()
	c.work++
	c.useOutputs(s, outcome, results)
}

// describeCall returns how many results to make room for.
func (c *compiler) describeCall(s *step, in *instruction) int {
	callee := c.get(in.a)
	known, _ := callee.constant.(*lua.LFunction)
	if in.op == lua.OP_TAILCALL {
		// That of a Go function is a plain call. Any other must give up its frame.
		if proto, ok := subjectOf(callee).(*lua.FunctionProto); !ok || proto != nil {
			panic(abandoned)
		}
		s.word = vm.FieldC.With(vm.FieldOpcode.With(s.word, lua.OP_CALL), 0)
	}
	if c.world == nil && c.module.Name(known) != "" {
		panic(abandoned) // see index
	}
	name := c.nameOf(known)
	// A task's own helpers look for its variables among the open upvalues.
	if known != nil && known.IsG && name == "" && slices.ContainsFunc(c.registers, func(v *value) bool { return v != nil && v.kind == cell }) {
		panic(abandoned)
	}
	s.mayRunLua = name == "" || name == "coroutine.yield"
	proto, _ := subjectOf(callee).(*lua.FunctionProto)
	s.mayAssign = known == nil && proto == nil || strings.HasPrefix(name, "debug.") || strings.HasPrefix(name, "ncs.host") ||
		slices.Contains([]string{"rawset", "setfenv", "module", "require", "package.seeall", "ncs.step", "ncs.load", "ncs.restart"}, name)
	if s.takesAll = vm.FieldC.Get(s.word) == 0; s.takesAll {
		return maxResults
	}
	return in.c - 1
}

func (c *compiler) useOutputs(s *step, outcome *value, results []*value) {
	now := c.current()
	in := now.instruction()
	first := now.locals + in.a
	switch in.op {
	case lua.OP_CALL, lua.OP_TAILCALL:
		if c.putResults(first, len(results), results); s.takesAll {
			c.forkOnCount(first, c.load(outcome, extraWord))
		}
	case lua.OP_TFORLOOP:
		c.putResults(first+3, len(results), results)
		c.put(first+2, results[0])
		fallthrough
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		c.fork(func(s *state) { s.goTo(in.next) }, c.asm.BranchConstant(backend.Equal, c.load(outcome, extraWord), int64(in.next)))
		c.goTo(in.target)
		c.pause()
		return
	default:
		for i, result := range results {
			c.set(in.a+i, result)
		}
	}
	c.advance()
}

// forkOnCount gives each number of results its own code, since the state must know it.
func (c *compiler) forkOnCount(first int, count backend.Register) {
	keep := func(s *state, n int) { s.putResults(first, lua.MultRet, s.between(first, first+n)) }
	usual := c.asm.BranchConstant(backend.Equal, count, 1)
	for n := range maxResults + 1 {
		if n != 1 {
			c.fork(func(s *state) {
				keep(s, n)
				s.advance()
			}, c.asm.BranchConstant(backend.Equal, count, int64(n)))
		}
	}
	c.bind(usual)
	keep(c.state, 1)
}

// runStep reports whether the code can go on. If not, the interpreter has its state.
func (u *unit) runStep(f *frame, x *exit) bool {
	s, l := x.step, f.thread
	// A coroutine cannot yield across Go code.
	if s.mayRunLua && (l.Parent != nil || u.nesting >= maxNesting) {
		u.resign(f, x)
		return false
	}
	f.beginVisit()
	u.pushFrames(f, x.state, x.args)
	vm.SetTop(l, f.origin+s.top)
	registers := vm.Registers(l)[f.origin:]
	for _, input := range s.inputs {
		registers[input.index] = f.read(input.value)
	}
	if u.loop.Step(l, s.word); s.mayAssign || u.loop.HasHostCode() {
		u.loop.Epoch++
	}
	if u.loop.Alerted() {
		u.lua.Poll()
	}
	return u.finishStep(f, x)
}

// finishStep takes the results of an instruction from the interpreter.
func (u *unit) finishStep(f *frame, x *exit) bool {
	s, l := x.step, f.thread
	outputs, outcome := s.outputs, vm.Current(l).Pc
	if s.takesAll {
		outcome = vm.Top(l) - f.origin - outputs[0].index
		outputs = outputs[:min(outcome, maxResults)]
	}
	if !u.isValid() || s.takesAll && outcome > maxResults {
		f.putRegisters(x.state, &x.state.current().instruction().writes)
		u.finishCalls(f, x.state)
		return false
	}
	registers := vm.Registers(l)[f.origin:]
	for _, output := range outputs {
		f.setDynamic(output.value, registers[output.index])
	}
	f.setInteger(s.outcome, int64(outcome))
	f.popFrames()
	return true
}
