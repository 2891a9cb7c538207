package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
)

// No kernel changes a metatable of the heap or a key that starts with "__"
// (heap.CanSet). So metamethods are uniforms, and no write can conflict with them.

// setMetatable lets small classes, such as vectors, work on local tables. The
// metatable is no variable, so every lane that has the table must get it.
func (c *compiler) setMetatable(args []value) []value {
	table, metatable := c.at(args, 0), c.at(args, 1)
	if len(table.locals) != 1 || c.isWord(table, table.locals[0].word) != c.True ||
		table.locals[0].madeUnder != c.now.mask || table.locals[0].metatable != nil ||
		metatable.uniform == nil || metatable.uniform.value.Type() != lua.LTTable {
		c.exit("setmetatable is compiled only for a table that was just made, and a metatable that all entities share", "")
	}
	c.requireTable(table.locals[0])
	c.requireUnstored(table.locals[0])
	table.locals[0].metatable = metatable.uniform
	return []value{table}
}

func (c *compiler) getMetatable(args []value) value {
	const problem = "getmetatable is given a string, a view or a protected table"
	v := c.given(args, 0)
	return c.byLocal(v, func(made *local) []value {
		if c.requireTable(made); made.metatable == nil {
			return []value{c.none()}
		}
		if c.metamethod(made.metatable, "__metatable").kinds != isNil {
			c.exit(problem, "")
		}
		return []value{c.valueOf(made.metatable)}
	}, func(rest value) []value {
		c.exitIf(c.is(rest, isView), problem)
		return []value{{kinds: isNil | isObject, bits: c.tryCall(plainMetatable, problem, c.word(rest))}}
	})[0]
}

var plainMetatable = perLane("getmetatable", kernel.Stable, func(w *worker, v, _ uint64) (uint64, bool) {
	if table, ok := w.cache.Value(v).(*lua.LTable); ok {
		return w.words.Word(metatableOf(table)), heap.Metamethod(table, "__metatable") == lua.LNil
	}
	return heap.Nil, heap.IsNumber(v) || v == heap.Nil
})

// metatableOf returns nil for anything but a table that has a metatable.
func metatableOf(v lua.LValue) lua.LValue {
	if table, ok := v.(*lua.LTable); ok {
		if metatable, ok := table.Metatable.(*lua.LTable); ok {
			return metatable
		}
	}
	return lua.LNil
}

// metamethod reads a field of a metatable, which may be nil.
func (c *compiler) metamethod(metatable *uniform, name string) value {
	if metatable == nil || metatable.like.kinds == isNil {
		return c.none()
	}
	return c.valueOf(c.reach(route{source: rawEntry, parent: metatable, key: c.pin(lua.LString(name))}, metatable.name+"."+name, nil))
}

// callMetamethod calls a metatable's function, and exits if it has none of that name.
func (c *compiler) callMetamethod(metatable *uniform, name string, args []value, isStatement bool) []value {
	if c.inPath {
		c.exit("a metamethod is called in the target of a sum or an append", "put its result in a local first")
	}
	handler := c.metamethod(metatable, name)
	if handler.uniform.value.Type() != lua.LTFunction {
		c.exit("a table is used in a way that needs a function as its "+name+" metamethod", "")
	}
	return c.invoke(handler, args, isStatement)
}

func (c *compiler) metatableUniform(object *uniform) *uniform {
	return c.reach(route{source: parentsMetatable, parent: object}, "getmetatable("+object.name+")", nil)
}

func hasMetamethod(v lua.LValue, name string) bool {
	return v.Type() == lua.LTTable && heap.Metamethod(v, name) != lua.LNil
}

// repeatsMetafield reports whether object[key] = v sets a key such as __index to
// what it already holds, as constructors often do. It then assumes so.
func (c *compiler) repeatsMetafield(object, key, v value) bool {
	name, _ := c.constant(key).(lua.LString)
	if name != "__index" || object.uniform == nil || v.uniform == nil || v.kinds != isObject || object.uniform.value.Type() != lua.LTTable {
		return false
	}
	table, assigned := object.uniform, v.uniform
	c.guard(func() bool { return table.value.(*lua.LTable).RawGet(name) == assigned.value }, "__index is assigned")
	return true
}

var metamethodNames = map[string]string{
	"+": "__add", "-": "__sub", "*": "__mul", "/": "__div", "%": "__mod", "^": "__pow", "neg": "__unm",
}

// mayOverload reports whether v may be a table that defines the operator.
func mayOverload(v value, operator string) bool {
	return len(v.locals) > 0 || slices.ContainsFunc(v.samples, func(s lua.LValue) bool { return hasMetamethod(s, metamethodNames[operator]) })
}

// overloaded compiles arithmetic in which an operand may be such a table. It
// leaves the lanes that have two numbers to plain.
func (c *compiler) overloaded(operator string, a, b value, plain func() value) value {
	name := metamethodNames[operator]
	by := func(owner value) value {
		results := c.byLocal(owner, func(made *local) []value {
			return c.callMetamethod(made.metatable, name, []value{a, b}, false)
		}, func(rest value) []value {
			if rest.kinds&isObject == 0 {
				c.fail(notANumber)
			}
			return c.dispatch(rest, func(s lua.LValue) bool { return hasMetamethod(s, name) }, func(known value) []value {
				return c.callMetamethod(c.metatableUniform(known.uniform), name, []value{a, b}, false)
			})
		})
		return unpadded(c.at(results, 0))
	}
	return c.eitherValue(c.is(a, isNumber), func() value {
		return c.eitherValue(c.is(b, isNumber), plain, func() value { return by(b) })
	}, func() value { return by(a) })
}
