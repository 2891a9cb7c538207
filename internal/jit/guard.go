package jit

import (
	"math"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// sampleOf returns v's sample, or stops the compiler until it has one.
func sampleOf[T any](v *value) T {
	sample, ok := v.likely().(T)
	if !ok {
		panic(unsampled)
	}
	return sample
}

// guard compiles the instruction again, for the case at hand, if a jump is taken.
func (c *compiler) guard(jumps ...backend.Jump) {
	c.stub(c.clone(false), attempt{c.retries + 1, c.misses}, jumps...)
}

// bet is guard for something that may be different every time.
func (c *compiler) bet(jumps ...backend.Jump) {
	c.stub(c.clone(false), attempt{c.retries + 1, c.misses + 1}, jumps...)
}

// expect guards that a condition is as the samples suggest, and returns that.
func (c *compiler) expect(holds bool, when backend.Condition, a backend.Register, b int64) bool {
	c.guard(c.asm.BranchConstant(when.Unless(holds), a, b))
	return holds
}

// expectBetween is expect for two registers.
func (c *compiler) expectBetween(holds bool, when backend.Condition, a, b backend.Register) bool {
	c.guard(c.asm.Branch(when.Unless(holds), a, b))
	return holds
}

// expectNone is expect for code that goes on unless one of several jumps is taken.
func (c *compiler) expectNone(holds bool, jumps ...backend.Jump) bool {
	if holds {
		c.guard(jumps...)
	} else {
		c.guard(c.asm.Jump())
		c.bind(jumps...)
	}
	return holds
}

// fork goes on elsewhere if a jump is taken. Change turns a copy of the state into that case.
func (c *compiler) fork(change func(*state), jumps ...backend.Jump) {
	other := c.clone(false)
	change(other)
	c.stub(other, attempt{}, jumps...)
}

// fetch loads a word of memory into a register, and returns that.
func (c *compiler) fetch(to backend.Register, from backend.Address) backend.Register {
	c.asm.Load(backend.Bits64, to, from)
	return to
}

// kindOf returns v's kind, with a guard if that is not yet known.
func (c *compiler) kindOf(v *value) kind {
	if v.kind != dynamic {
		return v.kind
	}
	sample := sampleOf[lua.LValue](v)
	c.expect(true, backend.Equal, c.load(v, extraWord), int64(partsOf(sample).tag))
	found := kindOf(sample)
	switch found {
	case opaque:
		v.kind = opaque
		return opaque
	case boolean:
		c.asm.Load(backend.Bits8, backend.Scratch0, c.member(v, 0))
		c.expect(sample == lua.LFalse, backend.Equal, backend.Scratch0, 0)
		fallthrough
	case null:
		c.settle(v, sample)
		return found
	case number:
		box := c.member(v, 0)
		c.drop(&v.words[mainWord])
		c.asm.LoadFloat(backend.Bits64, backend.Float(c.define(v, mainWord, floats)), box)
	}
	c.drop(&v.words[extraWord])
	v.kind = found
	return found
}

// settle makes v the constant that a guard has shown it to be.
func (c *compiler) settle(v *value, known lua.LValue) {
	for i := range v.words {
		c.drop(&v.words[i])
	}
	*v = *constant(known)
}

// isNil asks no more of v than that.
func (c *compiler) isNil(v *value) bool {
	if v.kind != dynamic {
		return v.kind == null
	}
	if sampleOf[lua.LValue](v) == lua.LNil {
		return c.kindOf(v) == null
	}
	return c.expect(false, backend.Equal, c.load(v, extraWord), int64(tags[null]))
}

func (c *compiler) isTrue(v *value) bool { return c.kindOf(v) != null && v.constant != lua.LFalse }

// identify bets that a table, function or userdata is always the same one, unless
// the instruction has lost that many bets. It reports whether v is now a constant.
func (c *compiler) identify(v *value, bets int) bool {
	if v.constant == nil && c.misses < bets {
		sample := sampleOf[lua.LValue](v)
		c.bet(c.asm.BranchConstant(backend.NotEqual, c.pointer(v), c.addressOf(partsOf(sample).data)))
		c.settle(v, sample)
	}
	return v.constant != nil
}

// prototypeOf guards which code a function has. It is nil for a Go function.
func (c *compiler) prototypeOf(v *value) *lua.FunctionProto {
	const bets = 16
	// A Go function is known by its address alone.
	known, _ := v.subject.(*lua.FunctionProto)
	if v.constant != nil || known == nil && c.isLasting(sampleOf[*lua.LFunction](v)) && c.identify(v, bets) {
		return v.constant.(*lua.LFunction).Proto
	}
	if v.subject == nil {
		if c.misses >= bets {
			panic(declined)
		}
		proto := sampleOf[*lua.LFunction](v).Proto
		held := c.fetch(backend.Scratch0, c.member(v, int64(unsafe.Offsetof(lua.LFunction{}.Proto))))
		c.bet(c.asm.BranchConstant(backend.NotEqual, held, c.addressOf(unsafe.Pointer(proto))))
		v.subject = proto
	}
	return v.subject.(*lua.FunctionProto)
}

// largestWhole bounds the numbers that count as whole, well within what both a float and an integer hold.
const largestWhole = 1 << 52

func isWhole(x lua.LNumber) bool {
	return math.Abs(float64(x)) < largestWhole && x == lua.LNumber(int64(x))
}

// whole guards whether a number is a whole one, and if so returns it as an
// integer. 2^63 may pass as the largest one.
func (c *compiler) whole(v *value) (backend.Register, bool) {
	if v.has(extraWord) {
		return c.load(v, extraWord), true
	}
	sample := sampleOf[lua.LNumber](v)
	if v.constant != nil {
		register := c.define(&value{}, extraWord, integers)
		c.asm.Constant(register, uint64(int64(sample)))
		return register, isWhole(sample)
	}
	x := c.float(v)
	c.asm.Truncate(backend.Scratch0, x)
	c.asm.Convert(backend.FloatScratch0, backend.Scratch0)
	holds := sample == lua.LNumber(int64(sample))
	if c.guard(c.asm.BranchFloat(backend.Equal.Unless(holds), x, backend.FloatScratch0)); !holds {
		return 0, false
	}
	register := c.define(v, extraWord, integers)
	c.asm.Move(register, backend.Scratch0)
	return register, true
}
