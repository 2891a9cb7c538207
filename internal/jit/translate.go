package jit

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// translate compiles the instruction at hand, and moves on from it.
func (c *compiler) translate() {
	now := c.current()
	in, constants := now.instruction(), now.proto.Constants
	c.pollAtNewLine()
	switch in.op {
	case lua.OP_NOP, lua.OP_JMP:
		c.advance()
	case lua.OP_MOVE, lua.OP_MOVEN: // the further moves of a MOVEN stand after it
		c.yield(c.get(in.b))
	case lua.OP_LOADK:
		c.yield(constant(constants[in.bx()]))
	case lua.OP_LOADBOOL:
		c.yield(constant(lua.LBool(in.b != 0)))
	case lua.OP_LOADNIL:
		for r := in.a; r <= in.b; r++ {
			c.set(r, constant(lua.LNil))
		}
		c.advance()
	case lua.OP_GETUPVAL:
		c.yield(c.getUpvalue(in.b))
	case lua.OP_SETUPVAL:
		c.setUpvalue(in.b, c.get(in.a))
		c.advance()
	case lua.OP_GETGLOBAL:
		c.index(c.environment(), constant(constants[in.bx()]))
	case lua.OP_SETGLOBAL:
		c.assign(c.environment(), constant(constants[in.bx()]), c.get(in.a))
	case lua.OP_GETTABLE, lua.OP_SELF:
		c.index(c.get(in.b), c.get(in.c))
	case lua.OP_SETTABLE:
		c.assign(c.get(in.a), c.get(in.b), c.get(in.c))
	case lua.OP_NEWTABLE:
		c.yield(newVirtualTable(vm.SizeHint(in.b), vm.SizeHint(in.c)))
	case lua.OP_SETLIST:
		c.setList(in)
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW:
		c.arithmetic(in.op, c.get(in.b), c.get(in.c))
	case lua.OP_NOT:
		c.yield(constant(lua.LBool(!c.isTrue(c.get(in.b)))))
	case lua.OP_LEN:
		c.yield(c.length(c.get(in.b)))
	case lua.OP_EQ:
		c.equal(c.get(in.b), c.get(in.c))
	case lua.OP_LT, lua.OP_LE:
		c.order(in.op, c.get(in.b), c.get(in.c))
	case lua.OP_TEST:
		if c.isTrue(c.get(in.a)) == (in.c == 0) {
			c.goTo(in.target)
		} else {
			c.advance()
		}
	case lua.OP_TESTSET:
		if v := c.get(in.b); c.isTrue(v) == (in.c == 0) {
			c.goTo(in.target)
		} else {
			c.yield(v)
		}
	case lua.OP_CALL, lua.OP_TAILCALL:
		c.call(in)
	case lua.OP_RETURN:
		c.returnValues(c.several(in.a, in.b-1))
	case lua.OP_VARARG:
		c.vararg(in)
	case lua.OP_FORPREP:
		c.forPrepare(in)
	case lua.OP_FORLOOP:
		c.forLoop(in)
	case lua.OP_TFORLOOP:
		c.genericFor(in)
	case lua.OP_CLOSURE:
		c.closure(in)
	case lua.OP_CLOSE:
		c.closeFrom(in.a)
		c.advance()
	default: // the dialect's compiler makes no others
		panic(abandoned)
	}
	c.work++
}

// get returns a register of the innermost call, or a constant.
func (c *compiler) get(operand int) *value {
	now := c.current()
	if operand > lastRegister {
		return constant(now.proto.Constants[operand-lastRegister-1])
	}
	v := c.at(now.locals + operand)
	if v.kind == cell {
		return c.loadCell(v)
	}
	return v
}

func (c *compiler) set(r int, v *value) {
	now := c.current()
	if old := c.at(now.locals + r); old.kind == cell {
		c.storeCell(old, now.captured[r], v)
	} else {
		c.put(now.locals+r, v)
	}
}

// several returns count registers from first, or all up to the top for lua.MultRet.
func (c *compiler) several(first, count int) (values []*value) {
	if count == lua.MultRet {
		count = c.top - c.current().locals - first
	}
	for r := first; r < first+count; r++ {
		c.unpin()
		values = append(values, c.get(r))
	}
	return values
}

// yield ends an instruction that has one result.
func (c *compiler) yield(result *value) {
	in := c.current().instruction()
	if in.op == lua.OP_SELF {
		c.set(in.a+1, c.get(in.b))
	}
	c.set(in.a, result)
	c.advance()
}

func (c *compiler) vararg(in *instruction) {
	now := c.current()
	parameters := int(now.proto.NumParameters)
	extra := c.between(now.base+1+parameters, now.base+1+max(now.arguments, parameters))
	if in.b == 0 {
		c.putResults(now.locals+in.a, lua.MultRet, extra)
	}
	for i := range in.b - 1 {
		c.set(in.a+i, nth(extra, i))
		c.top = now.locals + in.a + i + 1
	}
	c.advance()
}

// nth returns nil for one that is missing.
func nth(args []*value, i int) *value {
	if i < len(args) {
		return args[i]
	}
	return constant(lua.LNil)
}
