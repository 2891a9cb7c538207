package jit

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// pushFrames gives each call a frame of the interpreter, in the midst of its
// instruction. It returns the innermost.
func (u *unit) pushFrames(f *frame, s *state, functions []*value) *vm.Frame {
	if f.shallower != 0 {
		u.pushCallers(f)
	}
	top := f.base
	for i := range s.calls {
		call := &s.calls[i]
		replaced := call.tailCalls
		if replaced > maxTailCalls {
			replaced = f.tailCalls[i]
		}
		if i == 0 && !s.isDriven {
			top.Fn, top.Pc, top.TailCall = f.function(functions[0]), call.pc+1, f.tailCallsBefore+replaced
			if replaced > 0 {
				top.NArgs, top.LocalBase = call.arguments, f.origin+call.locals
			}
			continue
		}
		top = vm.PushFrame(f.thread, vm.Frame{
			Fn: f.function(functions[i]), Pc: call.pc + 1, NArgs: call.arguments, NRet: call.wanted, TailCall: replaced,
			Base: f.origin + call.base, ReturnBase: f.origin + call.base, LocalBase: f.origin + call.locals,
		})
	}
	return top
}

func (f *frame) popFrames() { vm.PopFrames(f.thread, f.base) }

// end is one past the last register that the innermost call may use.
func (s *state) end() int {
	now := s.current()
	return max(now.locals+int(now.proto.NumUsedRegisters), len(s.registers))
}

// isPlainReturn reports whether the function that was entered is about to return,
// and the interpreter needs nothing but the results, which are ready.
func (s *state) isPlainReturn() bool {
	if len(s.calls) != 1 || s.isDriven {
		return false
	}
	now := s.current()
	in := now.instruction()
	if in.op != lua.OP_RETURN || in.b == 0 || now.tailCalls > 0 {
		return false
	}
	for index := now.locals + in.a; index < now.locals+in.a+in.b-1; index++ {
		s.put(index, s.at(index)) // so that a nil has a value too
	}
	return !slices.ContainsFunc(s.registers, func(v *value) bool { return v != nil && (v.kind == cell || v.isVirtual()) })
}

// resign hands the state of an exit to the interpreter, before its instruction.
func (u *unit) resign(f *frame, x *exit) {
	s := x.state
	if len(s.calls) == 0 {
		return
	}
	if x.isPlainReturn {
		now := s.current()
		f.base.Pc = now.pc
		vm.SetTop(f.thread, f.origin+s.end())
		registers, first := vm.Registers(f.thread)[f.origin:], now.locals+now.instruction().a
		for index := first; index < first+now.instruction().b-1; index++ {
			registers[index] = f.read(s.registers[index])
		}
		return
	}
	functions := x.args
	if functions == nil {
		functions = s.functions()
	}
	f.beginVisit()
	u.pushFrames(f, s, functions).Pc--
	vm.SetTop(f.thread, f.origin+s.end())
	f.putRegisters(s, &registerSet{})
	if s.current().instruction().reads.has(lastRegister) {
		vm.SetTop(f.thread, f.origin+s.top)
	}
	u.finishCalls(f, s)
}

// putRegisters writes a state into the interpreter's registers, but for some of the innermost call's.
func (f *frame) putRegisters(s *state, except *registerSet) {
	var built map[*value]lua.LValue
	registers, now := vm.Registers(f.thread)[f.origin:], s.current()
	live, end := &now.instruction().live, s.end()
	if live.has(lastRegister) {
		end = max(s.top, len(s.registers))
	}
	for index := range end {
		var v *value
		if index < len(s.registers) {
			v = s.registers[index]
		}
		r, held := index-now.locals, lua.LNil
		switch isCell := v != nil && v.kind == cell; {
		case isCell && v.isOpen:
			continue
		case isCell:
			held = f.upvalue(v).Value()
			vm.Open(f.thread, f.upvalue(v), f.origin+index)
		case r >= 0 && (except.has(r) || !live.has(r)):
			continue
		case v != nil && (v.isVirtual() || v.kind == text):
			if built == nil {
				built = map[*value]lua.LValue{}
			}
			held = f.build(v, built)
		case v != nil:
			held = f.read(v)
		}
		if r < 0 || !except.has(r) {
			registers[index] = held
		}
	}
}

// finishCalls runs the inlined calls that the interpreter could not return from
// by itself, since it makes them from Go: metamethods, iterators, and a driver's.
func (u *unit) finishCalls(f *frame, s *state) {
	if len(s.calls) == 1 && !s.isDriven {
		return
	}
	l := f.thread
	frames := make([]*vm.Frame, 0, maxInlining+1)
	for frame := vm.Current(l); len(frames) < len(s.calls); frame = frame.Parent {
		frames = append(frames, frame)
	}
	for i := len(s.calls) - 1; i > 0; i-- {
		if in := s.calls[i-1].instruction(); in.op != lua.OP_CALL {
			callee, caller := frames[len(frames)-1-i], frames[len(frames)-i]
			u.loop.Interpret(l, callee)
			useResult(vm.Registers(l), caller, in, f.origin+s.calls[i].base)
			vm.SetTop(l, caller.LocalBase+int(caller.Fn.Proto.NumUsedRegisters))
		}
	}
	if s.isDriven {
		u.loop.Interpret(l, frames[len(frames)-1])
		f.result = vm.Registers(l)[f.origin]
	}
}

// useResult completes an instruction whose metamethod or iterator has returned.
func useResult(registers []lua.LValue, caller *vm.Frame, in *instruction, at int) {
	result := registers[at]
	switch caller.Pc = in.next; in.op {
	case lua.OP_SETTABLE, lua.OP_SETGLOBAL:
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		caller.Pc = in.after(lua.LVAsBool(result))
	case lua.OP_TFORLOOP:
		if result != lua.LNil {
			registers[caller.LocalBase+in.a+2], caller.Pc = result, in.target
		}
	default:
		registers[caller.LocalBase+in.a] = result
	}
}

// after returns the instruction that follows a comparison.
func (in *instruction) after(holds bool) int {
	if holds == (in.a != 0) {
		return in.next
	}
	return in.target
}
