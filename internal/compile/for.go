package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/kernel"
)

// An iteration is a for loop taken apart.
type iteration struct {
	start value
	// advance gives the next control value, and the lanes that go on.
	advance func(control value) (next value, more kernel.Value)
	// values gives the loop's variables.
	values func(control value) []value
}

func (c *compiler) iterate(it iteration, names []string, body []ast.Stmt) {
	control := c.newVariable(c.clock, nil)
	c.now.set(control, it.start)
	c.repeatedly(func() {
		next, more := it.advance(c.now.get(control))
		c.now.set(control, next)
		c.branch(more, func() {
			values := it.values(next)
			for i, name := range names {
				c.declare(name, c.at(values, i))
			}
			c.block(body)
		}, c.breakLoop)
	})
}

func (c *compiler) numericFor(s *ast.NumberForStmt) {
	bounds := []value{c.expression(s.Init), c.expression(s.Limit), c.literal(lua.LNumber(1))}
	if s.Step != nil {
		bounds[2] = c.expression(s.Step)
	}
	for i := range bounds {
		bounds[i] = c.require(bounds[i], isNumber, "a for loop is given a bound that is no number")
	}
	limit, step := bounds[1], bounds[2]
	c.iterate(iteration{
		// Lua steps back first, which can change the last bit.
		start: c.arithmetic("-", bounds[0], step),
		advance: func(i value) (value, kernel.Value) {
			i = c.arithmetic("+", i, step)
			return i, c.Op(kernel.Select, c.Op(kernel.Less, c.False, step.bits),
				c.Op(kernel.LessEqual, i.bits, limit.bits), c.Op(kernel.LessEqual, limit.bits, i.bits))
		},
		values: func(i value) []value { return []value{i} },
	}, []string{s.Name}, s.Stmts)
}

func (c *compiler) genericFor(s *ast.GenericForStmt) {
	if call, ok := s.Exprs[0].(*ast.FuncCallExpr); ok && len(s.Exprs) == 1 && !call.AdjustRet {
		callee, args := c.callee(call)
		if start := iterators[c.builtinName(callee)]; start != nil {
			args = append(args, c.expressions(call.Args)...)
			c.line = s.Line()
			c.iterate(start(c, args), s.Names, s.Stmts)
			return
		}
		c.refuseEarly(callee)
		c.iterateCalls(s, c.invoke(callee, append(args, c.expressions(call.Args)...), false))
		return
	}
	c.iterateCalls(s, c.expressions(s.Exprs))
}

// iterateCalls is the for loop as Lua defines it, by a function, its subject and a first control value.
func (c *compiler) iterateCalls(s *ast.GenericForStmt, parts []value) {
	var values []value
	c.iterate(iteration{
		start: c.at(parts, 2),
		advance: func(control value) (value, kernel.Value) {
			c.line = s.Line()
			values = c.invoke(c.at(parts, 0), []value{unpadded(c.at(parts, 1)), control}, false)
			return c.at(values, 0), c.Not(c.is(c.at(values, 0), isNil))
		},
		values: func(value) []value { return values },
	}, s.Names, s.Stmts)
}

// counting iterates from first up to, but not including, end.
func (c *compiler) counting(first, end kernel.Value, values func(position value) []value) iteration {
	one := c.literal(lua.LNumber(1))
	return iteration{
		start: c.arithmetic("-", number(first, plainZero), one),
		advance: func(i value) (value, kernel.Value) {
			i = c.arithmetic("+", i, one)
			return i, c.Op(kernel.Less, i.bits, end)
		},
		values: values,
	}
}
