package frontend

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// An Iteration is a for loop taken apart.
type Iteration struct {
	start Value
	// counts is set if the control value is a number that only goes up or down by a step.
	counts bool
	// advance gives the next control value, and the lanes that go on.
	advance func(control Value) (next Value, more ir.Value)
	// values gives the loop's variables.
	values func(control Value) []Value
}

func (c *Compiler) iterate(it Iteration, names []string, body []ast.Stmt) {
	control := c.newLocalVariable("(control)")
	c.now.set(control, it.start)
	c.repeatedly(func() {
		next, more := it.advance(c.now.get(control))
		if c.now.set(control, next); it.counts {
			c.active.loop.counter, c.active.loop.nextCount = control, next.Bits
		}
		c.branch(more, func() {
			values := it.values(next)
			for i, name := range names {
				c.declare(name, c.At(values, i))
			}
			c.block(body)
		}, c.breakLoop)
	})
}

func (c *Compiler) numericFor(s *ast.NumberForStmt) {
	bounds := []Value{c.expression(s.Init), c.expression(s.Limit), c.Literal(lua.LNumber(1))}
	if s.Step != nil {
		bounds[2] = c.expression(s.Step)
	}
	for i := range bounds {
		bounds[i] = c.Require(bounds[i], IsNumber, "a for loop is given a bound that is no number")
	}
	limit, step := bounds[1], bounds[2]
	c.iterate(Iteration{
		counts: true,
		// Lua steps back first, which can change the last bit.
		start: c.arithmetic("-", bounds[0], step),
		advance: func(i Value) (Value, ir.Value) {
			i = c.arithmetic("+", i, step)
			return i, c.Op(ir.Select, c.Op(ir.Less, c.False, step.Bits),
				c.Op(ir.LessEqual, i.Bits, limit.Bits), c.Op(ir.LessEqual, limit.Bits, i.Bits))
		},
		values: func(i Value) []Value { return []Value{i} },
	}, []string{s.Name}, s.Stmts)
}

func (c *Compiler) genericFor(s *ast.GenericForStmt) {
	if call, ok := s.Exprs[0].(*ast.FuncCallExpr); ok && len(s.Exprs) == 1 && !call.AdjustRet {
		callee, args := c.callee(call)
		if start := c.library.Iterators[c.intrinsicName(callee)]; start != nil {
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
func (c *Compiler) iterateCalls(s *ast.GenericForStmt, parts []Value) {
	var values []Value
	c.iterate(Iteration{
		start: c.At(parts, 2),
		advance: func(control Value) (Value, ir.Value) {
			c.line = s.Line()
			values = c.invoke(c.At(parts, 0), []Value{unpadded(c.At(parts, 1)), control}, false)
			return c.At(values, 0), c.Not(c.Is(c.At(values, 0), IsNil))
		},
		values: func(Value) []Value { return values },
	}, s.Names, s.Stmts)
}

// Counting iterates over the whole numbers from first up to, but not including, end.
// They are integers, not floats, and fit to index an array.
func (c *Compiler) Counting(first, end ir.Value, values func(position ir.Value) []Value) Iteration {
	return Iteration{
		counts: true,
		start:  Number(c.Op(ir.SubInt, first, c.Bits(1)), PlainZero),
		advance: func(i Value) (Value, ir.Value) {
			next := c.Op(ir.AddInt, i.Bits, c.Bits(1))
			return Number(next, PlainZero), c.Op(ir.LessInt, next, end)
		},
		values: func(i Value) []Value { return values(i.Bits) },
	}
}
