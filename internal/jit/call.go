package jit

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// Bounds on inlining. Beyond them a function is called as a subroutine.
const (
	maxInlining  = 12
	maxRecursion = 2 // calls of one function at once
	maxTailCalls = 2 // in a row; further ones are counted at run time, and may form a loop
	maxRegisters = 200
	maxArguments = 32
	// From this depth on, or within a subroutine, a unit has only so many copies of a function.
	// Calls that fan out would multiply them.
	deepInlining, maxDeepCopies = 4, 8
)

func (c *compiler) call(in *instruction) {
	now := c.current()
	callee, args, wanted := c.get(in.a), c.several(in.a+1, in.b-1), in.c-1
	if in.op == lua.OP_TAILCALL {
		wanted = lua.MultRet // a RETURN follows, for when the call turns out not to be one
	}
	if c.kindOf(callee) != function {
		callee, args = c.metamethod(callee, "__call"), append([]*value{callee}, args...)
	}
	if c.kindOf(callee) != function {
		panic(declined)
	}
	switch {
	case c.prototypeOf(callee) == nil:
		c.callIntrinsic(callee, args, wanted)
	case in.op == lua.OP_CALL:
		code := c.inlinable(callee, now.locals+in.a, len(args))
		c.countCopy(code)
		c.forget(now.liveAt(in.next))
		c.enter(callee, code, now.locals+in.a, args, wanted)
	default:
		c.tailCall(callee, args)
	}
}

// countCopy declines a call whose inlining would multiply code.
func (c *compiler) countCopy(code *listing) {
	isDeep := len(c.calls) >= deepInlining || c.isSubroutine && len(c.calls) > 1
	if isDeep {
		c.deepCopies[code]++
	}
	if isDeep && c.deepCopies[code] > maxDeepCopies || c.chained[code] {
		panic(declined)
	}
}

// tailCall replaces the innermost call. Tracebacks must know how many went before.
func (c *compiler) tailCall(callee *value, args []*value) {
	code, old, depth := c.codeOf(callee, len(args)), *c.current(), len(c.calls)-1
	c.closeFrom(0)
	count := inFrame(unsafe.Offsetof(frame{}.tailCalls) + 8*uintptr(depth))
	if old.tailCalls >= maxTailCalls {
		c.chained[code] = true
		if old.tailCalls == maxTailCalls {
			c.asm.Constant(backend.Scratch0, maxTailCalls+1)
		} else {
			c.asm.OpConstant(backend.Add, backend.Scratch0, c.fetch(backend.Scratch0, count), 1)
		}
		c.asm.Store(backend.Bits64, count, backend.Scratch0)
	}
	c.calls = c.calls[:depth]
	c.enter(callee, code, old.base, args, old.wanted)
	c.current().tailCalls = min(old.tailCalls, maxTailCalls) + 1
	c.joins = c.joins || c.startsRecursion()
}

// startsRecursion reports whether code may come back here without going round a loop.
func (s *state) startsRecursion() bool {
	now := s.current()
	return now.pc == 0 && (s.isSubroutine && len(s.calls) == 1 || now.tailCalls > maxTailCalls)
}

// codeOf returns the code of a Lua function that generated code can call, or declines the instruction.
func (c *compiler) codeOf(callee *value, arguments int) *listing {
	if c.kindOf(callee) != function {
		panic(declined)
	}
	proto := c.prototypeOf(callee)
	if proto == nil || arguments > maxArguments || needsArgTable(c.profileOf(proto).analysed()) {
		panic(declined)
	}
	return c.profileOf(proto).analysed()
}

// inlinable is codeOf for a call on top of those in progress.
func (c *compiler) inlinable(callee *value, base, arguments int) *listing {
	code, recursion := c.codeOf(callee, arguments), 0
	for _, call := range c.calls {
		if call.listing == code {
			recursion++
		}
	}
	if len(c.calls) >= maxInlining || base > maxRegisters || recursion >= maxRecursion {
		panic(declined)
	}
	return code
}

// needsArgTable reports whether a function reads its ... from the table that gopher-lua names arg.
func needsArgTable(code *listing) bool {
	return code.proto.IsVarArg&lua.VarArgNeedsArg != 0 && code.code[0].live.has(int(code.proto.NumParameters))
}

// enter starts an inlined call.
func (s *state) enter(callee *value, code *listing, base int, args []*value, wanted int) {
	parameters := int(code.proto.NumParameters)
	made := call{listing: code, base: base, locals: base + 1, arguments: parameters, wanted: wanted}
	s.putResults(base, 1, []*value{callee})
	if code.proto.IsVarArg&lua.VarArgIsVarArg != 0 {
		// The further arguments stay where they are, and the registers start above them.
		made.arguments, made.locals = len(args), made.locals+max(len(args), parameters)
		for i := parameters; i < len(args); i++ {
			s.put(base+1+i, args[i])
		}
	}
	s.putResults(made.locals, parameters, args)
	s.calls = append(s.calls, made)
	s.joins = made.instruction().predecessors > 1
}

// callMetamethod inlines a call for the instruction at hand, which resume then completes.
func (c *compiler) callMetamethod(handler *value, args ...*value) {
	base := c.end()
	code := c.inlinable(handler, base, len(args))
	if in := c.current().instruction(); in.op == lua.OP_SELF {
		c.set(in.a+1, c.get(in.b))
	}
	c.enter(handler, code, base, args, 1)
}

func (c *compiler) returnValues(results []*value) {
	switch {
	case len(c.calls) == 1 && !c.isDriven:
		c.leave()
	case len(c.calls) == 1 && c.isSubroutine:
		c.returnFromSubroutine(results)
	case len(c.calls) == 1:
		c.driver.end(c, results)
	default:
		c.resume(results)
	}
}

// resume completes the instruction that made the innermost call.
func (c *compiler) resume(results []*value) {
	in, first := c.calls[len(c.calls)-2].instruction(), nth(results, 0)
	// A guard must come while the RETURN can still be compiled again.
	var holds bool
	switch in.op {
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		holds = c.isTrue(first)
	case lua.OP_TFORLOOP:
		holds = !c.isNil(first)
	}
	ended := *c.current()
	if ended.base+len(results) > lastRegister {
		panic(abandoned)
	}
	c.calls = c.calls[:len(c.calls)-1]
	c.putResults(ended.base, 0, nil)
	switch in.op {
	case lua.OP_CALL:
		c.putResults(ended.base, ended.wanted, results)
		c.advance()
	case lua.OP_SETTABLE, lua.OP_SETGLOBAL:
		c.advance()
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		c.goTo(in.after(holds))
	case lua.OP_TFORLOOP:
		if !holds {
			results = nil
		}
		c.iterate(results...)
	default:
		c.set(in.a, first)
		c.advance()
	}
	// Several ways may lead out of the function.
	c.joins = c.joins || slices.ContainsFunc(ended.code, func(in instruction) bool { return in.target >= 0 })
}

// pollAtNewLine lets a profiler see each line, and not only the starts of loops.
func (c *compiler) pollAtNewLine() {
	now := c.current()
	lines := now.proto.DbgSourcePositions
	in := now.instruction()
	if jumps := in.next != now.pc+1 || in.target >= 0; c.loop.Sampling && now.pc > 0 && (jumps || in.op == lua.OP_CALL || lines[now.pc-1] != lines[now.pc]) {
		c.asm.Load(backend.Bits32, backend.Scratch0, absolute(c.addressOf(c.loop.AlertFlag())))
		c.pollIf(c.asm.BranchConstant(backend.NotEqual, backend.Scratch0, 0))
	}
}
