package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
)

func (c *compiler) assert(args []value) []value {
	c.exitIf(c.Not(c.truthy(c.given(args, 0))), "an assertion fails")
	return args
}

func (c *compiler) selectArguments(args []value) []value {
	switch selector := c.constant(c.given(args, 0)).(type) {
	case lua.LString:
		if selector == "#" {
			return []value{c.literal(lua.LNumber(len(args) - 1))}
		}
	case lua.LNumber:
		if selector >= 1 && selector <= lua.LNumber(len(args)) {
			return args[int(selector):]
		} else if selector == -1 && len(args) > 1 {
			return args[len(args)-1:]
		}
	}
	position := c.encodeWhole(args[0], 1, float64(max(len(args)-1, 1)), "select is given a position outside its arguments")
	values := make([]value, len(args)-1)
	for i := range values {
		values[i] = c.none()
		for from := 1; from+i < len(args); from++ {
			values[i] = c.choose(c.Op(kernel.Equal, position, c.Number(float64(from))), args[from+i], values[i])
		}
		values[i].padded = i > 0
	}
	return values
}

// pcall can only succeed in a kernel, where every error is a side exit.
func (c *compiler) pcall(args []value) []value {
	return append([]value{c.literal(lua.LTrue)}, c.invoke(c.given(args, 0), args[1:], c.discarded)...)
}

func (c *compiler) getn(args []value) value {
	return c.length(c.require(c.at(args, 0), isObject|isLocal, noTable))
}

func (c *compiler) unpackList(args []value) []value {
	const longest = 6
	list := c.given(args, 0)
	length := c.length(list).bits
	c.exitIf(c.Op(kernel.Less, c.Number(longest), length), "a long list is unpacked")
	values := make([]value, longest)
	for i := range values {
		position := c.literal(lua.LNumber(i + 1))
		values[i] = c.choose(c.Op(kernel.LessEqual, position.bits, length), c.rawGet(list, position), c.none())
		values[i].padded = true
	}
	if known, ok := c.Constant(length); ok {
		return values[:int(float(known))]
	}
	return values
}

func (c *compiler) toNumber(args []value) value {
	v := c.require(c.given(args, 0), isNumber|isNil|isString, "tonumber is given a boolean or an object")
	return c.eitherValue(c.is(v, isString),
		func() value { return c.calculate("tonumber", args, isNumber|isNil, 1)[0] },
		func() value { return c.only(v, ^isString) })
}

func (c *compiler) toString(args []value) value {
	v := c.given(args, 0)
	if v.kinds&isString != 0 && c.stringMetafield("__tostring").kinds != isNil {
		c.exitIf(c.is(v, isString), "strings have a __tostring metamethod")
	}
	return c.eitherValue(c.Op(kernel.Or, c.is(v, isNil), c.is(v, isBoolean)), func() value {
		truth := c.choose(c.truthy(v), c.literal(lua.LString("true")), c.literal(lua.LString("false")))
		return c.choose(c.is(v, isNil), c.literal(lua.LString("nil")), truth)
	}, func() value { return c.concatenate(c.literal(lua.LString("")), c.only(v, ^(isNil|isBoolean))) })
}

func (c *compiler) typeName(args []value) value {
	v := c.given(args, 0)
	c.exitIf(c.Op(kernel.And, c.is(v, isLocal), c.isWord(v, opaque)), "a table outlived a round of the loop that made it")
	name := c.literal(lua.LString("userdata"))
	if v.kinds&isObject != 0 {
		name = value{kinds: isString, bits: c.Call(objectType, c.Op(kernel.And, c.now.mask, c.is(v, isObject)), v.bits)}
	}
	for i, text := range []string{"nil", "boolean", "number", "string"} {
		name = c.choose(c.is(v, isNil<<i), c.literal(lua.LString(text)), name)
	}
	for i, made := range v.locals {
		text := "userdata"
		if made.isTable() {
			text = "table"
		} else if made.closure != nil {
			text = "function"
		}
		if i == 0 && v.kinds == isLocal {
			name = c.literal(lua.LString(text)) // so that a choice among tables is a constant
		}
		name = c.choose(c.isWord(v, made.word), c.literal(lua.LString(text)), name)
	}
	return c.choose(c.is(v, isView), c.literal(lua.LString("userdata")), name)
}

var objectType = perLane("type", kernel.Stable, func(w *worker, object, _ uint64) (uint64, bool) {
	return w.words.Word(lua.LString(w.cache.Value(object).Type().String())), true
})
