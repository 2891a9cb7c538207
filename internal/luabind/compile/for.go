package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/luabind/compile/heap"
	"github.com/ncsrun/ncs/internal/luabind/kernel"
	"github.com/ncsrun/ncs/internal/luabind/lua51/vm"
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
			subject := c.at(parts, 1)
			subject.padded = false
			values = c.invoke(c.at(parts, 0), []value{subject, control}, false)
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

func (c *compiler) ipairs(args []value) iteration {
	var item value
	return iteration{
		start: c.literal(lua.LNumber(0)),
		advance: func(i value) (value, kernel.Value) {
			i = c.arithmetic("+", i, c.literal(lua.LNumber(1)))
			item = c.rawGet(c.at(args, 0), i)
			return i, c.Not(c.is(item, isNil))
		},
		values: func(i value) []value { return []value{i, c.only(item, ^isNil)} },
	}
}

func (c *compiler) rawGet(table, key value) value {
	const problem = "a table is expected"
	return c.byContainer(table,
		func(value) value { c.exit(problem, ""); return value{} },
		func(object value) value {
			key := c.require(key, anyStored, "a view or a new table is used as a key")
			c.noteRead(object, key)
			bits := c.tryCall(c.fresh(rawLookup), problem, object.bits, c.word(key))
			return value{kinds: anyStored, bits: bits, samples: sampleEntries(object.samples, c.constant(key))}
		},
		func(made *local) value { return c.readSlot(made, key) })
}

var rawLookup = perLane("rawget", kernel.Stable, func(w *worker, table, key uint64) (uint64, bool) {
	if w.cache.Value(table).Type() != lua.LTTable {
		return 0, false
	}
	return w.cache.Raw(table, key), true
})

func (c *compiler) pairs(args []value) iteration {
	table := c.traversed(args)
	return iteration{
		start: c.none(),
		advance: func(key value) (value, kernel.Value) {
			key = c.keyAfter(table, key)
			return key, c.Not(c.is(key, isNil))
		},
		values: func(key value) []value { return []value{c.only(key, ^isNil), c.only(c.rawGet(table, key), ^isNil)} },
	}
}

func (c *compiler) traversed(args []value) value {
	table := c.require(c.at(args, 0), isObject, "pairs or next is given a view, a new table or no table")
	c.noteRead(table, value{kinds: anyStored})
	return table
}

func (c *compiler) keyAfter(table, key value) value {
	return value{kinds: anyStored, bits: c.tryCall(c.fresh(nextKey), "pairs or next is given no table", table.bits, c.word(key))}
}

func (c *compiler) next(args []value) []value {
	table := c.traversed(args)
	key := c.keyAfter(table, c.require(c.at(args, 1), anyStored, "a view or a new table is used as a key"))
	return c.either(c.is(key, isNil), func() []value { return []value{c.none()} }, func() []value { return []value{key, c.rawGet(table, key)} })
}

var nextKey = perLane("next", kernel.Stable, func(w *worker, container, key uint64) (uint64, bool) {
	table, ok := w.cache.Value(container).(*lua.LTable)
	if !ok {
		return heap.Nil, false
	}
	next, _, ok := vm.Next(table, w.words.Value(key))
	return w.words.Word(next), ok
})
