package frontend

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

// No kernel changes a metatable of the heap or a key that starts with "__"
// (plainKey). So metamethods are uniforms, and no write can conflict with them.

// setMetatable lets small classes, such as vectors, work on local tables. The
// metatable is no variable, so every lane that has the table must get it.
func (c *Compiler) setMetatable(args []Value) []Value {
	table, metatable := c.At(args, 0), c.At(args, 1)
	if len(table.locals) != 1 || c.isWord(table, table.locals[0].word) != c.True ||
		table.locals[0].madeUnder != c.now.mask || table.locals[0].metatable != nil ||
		metatable.uniform == nil || metatable.uniform.Value.Type() != lua.LTTable {
		c.Exit("setmetatable is compiled only for a table that was just made, and a metatable that all entities share", "")
	}
	c.requireTable(table.locals[0])
	table.locals[0].metatable = metatable.uniform
	return []Value{table}
}

func (c *Compiler) getMetatable(args []Value) Value {
	const problem = "getmetatable is given a string, a view or a protected table"
	v := c.Given(args, 0)
	return c.byLocal(v, func(made *local) []Value {
		if c.requireTable(made); made.metatable == nil {
			return []Value{c.Nil()}
		}
		if c.metamethod(made.metatable, "__metatable").Kinds != IsNil {
			c.Exit(problem, "")
		}
		return []Value{c.valueOf(made.metatable)}
	}, func(rest Value) []Value {
		rest = c.Require(rest, IsNil|IsNumber|IsObject, problem)
		return []Value{c.EitherValue(c.Is(rest, IsObject), func() Value {
			return c.lookUp(c.Only(rest, IsObject), kernel.Lookup{Selector: kernel.PlainMetatable}, "getmetatable(%s)", 0)
		}, c.Nil)}
	})[0]
}

// metamethod reads a field of a metatable, which may be nil.
func (c *Compiler) metamethod(metatable *uniform, name string) Value {
	if metatable == nil || metatable.Like.Kinds == IsNil {
		return c.Nil()
	}
	return c.valueOf(c.reach(kernel.Route{Source: kernel.RawEntry, Parent: metatable, Key: c.pin(lua.LString(name))}, metatable.Name+"."+name, nil))
}

// callMetamethod calls a metatable's function, and exits if it has none of that name.
func (c *Compiler) callMetamethod(metatable *uniform, name string, args []Value, isStatement bool) []Value {
	return c.callHandler(c.metamethod(metatable, name), name, args, isStatement)
}

func (c *Compiler) callHandler(handler Value, name string, args []Value, isStatement bool) []Value {
	if c.inPath {
		c.Exit("a metamethod is called in the target of a sum or an append", "put its result in a local first")
	}
	if handler.uniform.Value.Type() != lua.LTFunction {
		c.Exit("a table is used in a way that needs a function as its "+name+" metamethod", "")
	}
	return c.invoke(handler, args, isStatement)
}

func (c *Compiler) metatableUniform(object *uniform) *uniform {
	return c.reach(kernel.Route{Source: kernel.ParentsMetatable, Parent: object}, "getmetatable("+object.Name+")", nil)
}

func hasMetamethod(v lua.LValue, name string) bool {
	return v.Type() == lua.LTTable && kernel.Metamethod(v, name) != lua.LNil
}

// repeatsMetafield reports whether object[key] = v sets a key such as __index to
// what it already holds, as constructors often do. It then assumes so.
func (c *Compiler) repeatsMetafield(object, key, v Value) bool {
	name, _ := c.Known(key).(lua.LString)
	if name != "__index" || object.uniform == nil || v.uniform == nil || v.Kinds != IsObject || object.uniform.Value.Type() != lua.LTTable {
		return false
	}
	table, assigned := object.uniform, v.uniform
	c.guard(func() bool { return table.Value.(*lua.LTable).RawGetString(string(name)) == assigned.Value }, "__index is assigned")
	return true
}

var metamethodNames = map[string]string{
	"+": "__add", "-": "__sub", "*": "__mul", "/": "__div", "%": "__mod", "^": "__pow", "neg": "__unm",
}

// mayOverload reports whether v may be a table that defines the operator.
func mayOverload(v Value, operator string) bool {
	return len(v.locals) > 0 || anyObject(v.origins, func(s lua.LValue) bool { return hasMetamethod(s, metamethodNames[operator]) })
}

// overloaded compiles arithmetic in which an operand may be such a table. It
// leaves the lanes that have two numbers to plain.
func (c *Compiler) overloaded(operator string, a, b Value, plain func() Value) Value {
	name := metamethodNames[operator]
	by := func(owner Value) Value {
		results := c.byMetatable(owner, func(object lua.LValue) bool { return hasMetamethod(object, name) }, func(metatable *uniform) []Value {
			return c.callMetamethod(metatable, name, []Value{a, b}, false)
		})
		return unpadded(c.At(results, 0))
	}
	return c.EitherValue(c.Is(a, IsNumber), func() Value {
		return c.EitherValue(c.Is(b, IsNumber), plain, func() Value { return by(b) })
	}, func() Value { return by(a) })
}

// byMetatable compiles body for the metatable, which may be nil, of each suitable table that v may be.
func (c *Compiler) byMetatable(v Value, suitable func(lua.LValue) bool, body func(*uniform) []Value) []Value {
	return c.byLocal(v, func(made *local) []Value { return body(made.metatable) }, func(rest Value) []Value {
		if rest.Kinds&IsObject == 0 {
			c.fail(notANumber)
		}
		return c.dispatch(rest, func(object lua.LValue) bool { return object.Type() == lua.LTTable && suitable(object) },
			func(known Value) []Value { return body(c.metatableUniform(known.uniform)) })
	})
}
