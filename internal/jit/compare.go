package jit

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// decide ends a comparison whose answer is known.
func (c *compiler) decide(holds bool) { c.goTo(c.current().instruction().after(holds)) }

// decideBy ends a comparison that branch makes at run time, by jumping if it holds
// or, when told to negate, if it does not. The likely case goes straight on.
func (c *compiler) decideBy(likely bool, branch func(negate bool) backend.Jump) {
	in := c.current().instruction()
	c.fork(func(s *state) { s.goTo(in.after(!likely)) }, branch(likely))
	c.decide(likely)
}

func holds(when backend.Condition, x, y lua.LNumber) bool {
	return when != backend.Equal && x < y || when != backend.Less && x == y
}

func (c *compiler) compareNumbers(when backend.Condition, a, b *value) {
	likely := holds(when, sampleOf[lua.LNumber](a), sampleOf[lua.LNumber](b))
	switch {
	case a.constant != nil && b.constant != nil:
		c.decide(likely)
	case c.tally(when, a, b):
	case a.isEntity && b.isEntity:
		x, y := c.load(a, extraWord), c.load(b, extraWord)
		c.decideBy(likely, func(negate bool) backend.Jump { return c.asm.Branch(when.Unless(negate), x, y) })
	case areBounded(a, b):
		branch := c.compareWhole(a, b)
		c.decideBy(likely, func(negate bool) backend.Jump { return branch(when.Unless(negate)) })
	default:
		x, y := c.float(a), c.float(b)
		c.decideBy(likely, func(negate bool) backend.Jump { return c.asm.BranchFloat(when.Unless(negate), x, y) })
	}
}

// decideInGo ends a comparison of two strings.
func (c *compiler) decideInGo(compare func(a, b string) bool, a, b *value) {
	likely, answer := compare(string(sampleOf[lua.LString](a)), string(sampleOf[lua.LString](b))), c.newInteger()
	c.callGo(func(f *frame, args []*value) bool {
		f.setBoolean(args[0], compare(f.text(args[1]), f.text(args[2])))
		return true
	}, answer, a, b)
	register := c.load(answer, extraWord)
	c.decideBy(likely, func(negate bool) backend.Jump {
		return c.asm.BranchConstant(backend.NotEqual.Unless(negate), register, 0)
	})
}

func (c *compiler) order(op int, a, b *value) {
	when, event := backend.Less, "__lt"
	if op == lua.OP_LE {
		when, event = backend.LessOrEqual, "__le"
	}
	switch first, second := c.kindOf(a), c.kindOf(b); {
	case first == number && second == number:
		c.compareNumbers(when, a, b)
	case a.isString() && b.isString():
		c.decideInGo(func(x, y string) bool { return x < y || op == lua.OP_LE && x == y }, a, b)
	case !a.isTable() || !b.isTable() || !c.callSharedMetamethod(event, a, b):
		panic(declined)
	}
}

// callSharedMetamethod reports whether both operands have the same one, and if so calls it.
func (c *compiler) callSharedMetamethod(event string, a, b *value) bool {
	handler := c.metamethod(a, event)
	if c.kindOf(handler) != function {
		return false
	}
	other := c.metamethod(b, event)
	if c.kindOf(other) != function || !c.same(handler, other) {
		return false
	}
	c.callMetamethod(handler, a, b)
	return true
}

// same guards whether two tables, functions or userdata are one.
func (c *compiler) same(a, b *value) bool {
	switch {
	case a == b || a.isVirtual() || b.isVirtual():
		return a == b
	case a.constant != nil && b.constant != nil:
		return a.constant == b.constant
	}
	return c.expectBetween(sampleOf[lua.LValue](a) == sampleOf[lua.LValue](b), backend.Equal, c.pointer(a), c.pointer(b))
}

func (c *compiler) equal(a, b *value) {
	if a.kind == null {
		a, b = b, a
	}
	if b.kind == null {
		c.decide(c.isNil(a))
		return
	}
	switch first, second := c.kindOf(a), c.kindOf(b); {
	case first == opaque || second == opaque:
		panic(declined)
	case luaTypes[first] != luaTypes[second]:
		c.decide(false)
	case first == number:
		c.compareNumbers(backend.Equal, a, b)
	case first <= boolean:
		c.decide(a.constant == b.constant)
	case a.isString():
		c.equalStrings(a, b)
	case first == view && second == view:
		c.equalViews(a, b)
	case first != second && !a.isTable(), first == record || first == newComponentValue:
		panic(declined)
	case c.same(a, b):
		c.decide(true)
	case first == function || !c.callSharedMetamethod("__eq", a, b):
		c.decide(false)
	}
}

// luaTypes has what type gives for each kind.
var luaTypes = [...]lua.LValueType{
	null: lua.LTNil, boolean: lua.LTBool, number: lua.LTNumber, str: lua.LTString, text: lua.LTString,
	table: lua.LTTable, newTable: lua.LTTable, function: lua.LTFunction,
	userdata: lua.LTUserData, view: lua.LTUserData, record: lua.LTUserData, newComponentValue: lua.LTUserData,
}
