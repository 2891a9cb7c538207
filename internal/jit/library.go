package jit

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	numeric "github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

func init() {
	register(map[string]intrinsic{
		"assert": (*compiler).assert, "type": single((*compiler).typeName), "select": (*compiler).selectArguments,
		"ipairs": (*compiler).ipairs, "pairs": (*compiler).pairs, "next": (*compiler).nextKey, "unpack": (*compiler).unpack,
		"getmetatable": single((*compiler).getMetatable), "setmetatable": single((*compiler).setMetatable),
		"rawget": single(func(c *compiler, args []*value) *value {
			arguments(args, 2, 2)
			found, _ := c.rawGet(c.tableArgument(args), args[1])
			return found
		}),
		"tonumber": single(func(c *compiler, args []*value) *value {
			arguments(args, 1, 1)
			c.numbers(args[0])
			return args[0]
		}),
		"tostring": single(func(c *compiler, args []*value) *value {
			arguments(args, 1, 1)
			c.numbers(args[0])
			return c.concatenate(args)
		}),
		concatenation:  single((*compiler).concatenate),
		"string.len":   single(func(c *compiler, args []*value) *value { return c.length(c.stringArgument(args)) }),
		"string.byte":  single((*compiler).stringByte),
		"table.getn":   single(func(c *compiler, args []*value) *value { return c.length(c.tableArgument(args)) }),
		"table.insert": (*compiler).insert, "table.remove": (*compiler).remove,
	})
}

func (c *compiler) tableArgument(args []*value) *value {
	if c.kindOf(nth(args, 0)); !nth(args, 0).isTable() {
		panic(declined)
	}
	return args[0]
}

func (c *compiler) stringArgument(args []*value) *value {
	if c.kindOf(nth(args, 0)); !nth(args, 0).isString() {
		panic(declined)
	}
	return args[0]
}

func (c *compiler) assert(args []*value) []*value {
	if !c.isTrue(nth(args, 0)) {
		panic(declined)
	}
	return args
}

func (c *compiler) typeName(args []*value) *value {
	if len(args) == 0 || c.kindOf(args[0]) == opaque {
		panic(declined)
	}
	return constant(lua.LString(luaTypes[args[0].kind].String()))
}

func (c *compiler) selectArguments(args []*value) []*value {
	index := nth(args, 0)
	if index.constant == lua.LString("#") {
		return []*value{numberConstant(float64(len(args) - 1))}
	}
	c.numbers(index)
	n := sampleOf[lua.LNumber](index)
	if !isWhole(n) || n < 1 || c.misses > maxArguments/2 {
		panic(declined)
	}
	if index.constant == nil {
		c.bet(c.asm.BranchFloat(backend.NotEqual, c.float(index), c.float(constant(n))))
	}
	return args[min(int(n), len(args)):]
}

func (c *compiler) iterator(name string) *value {
	for function, known := range c.hidden {
		if known == name {
			return constant(function)
		}
	}
	panic(declined)
}

// ipairs has a loop over a small virtual list unrolled, so that the list need not exist.
func (c *compiler) ipairs(args []*value) []*value {
	list, before := c.tableArgument(args), numberConstant(0)
	unrolling := slices.ContainsFunc(c.registers, func(v *value) bool { return v != nil && v.isPinned })
	if list.kind == newTable && len(list.contents.items()) <= longestUnrolled && !unrolling {
		list.contents.isUnrolled, before.isPinned = true, true
	}
	return []*value{c.iterator(ipairsIterator), list, before}
}

func (c *compiler) pairs(args []*value) []*value {
	return []*value{c.iterator(pairsIterator), c.tableArgument(args), constant(lua.LNil)}
}

func (c *compiler) nextKey(args []*value) []*value {
	if c.wantsAll() {
		panic(declined)
	}
	key, found := c.findNext(c.tableArgument(args), nth(args, 1))
	return []*value{key, found}
}

func (c *compiler) unpack(args []*value) (items []*value) {
	arguments(args, 1, 1)
	list := c.tableArgument(args)
	length := c.length(list)
	count := int(sampleOf[lua.LNumber](length))
	if length.constant == nil {
		if c.misses >= 4 || count > maxResults {
			panic(declined)
		}
		c.bet(c.asm.BranchConstant(backend.NotEqual, c.load(length, extraWord), int64(count)))
	}
	for i := range count {
		c.unpin()
		item, _ := c.rawGet(list, numberConstant(float64(i+1)))
		items = append(items, item)
	}
	return items
}

func (c *compiler) getMetatable(args []*value) *value {
	t := c.tableArgument(args)
	if shown := c.metamethod(t, "__metatable"); !c.isNil(shown) {
		return shown
	}
	return c.metatable(t)
}

func (c *compiler) setMetatable(args []*value) *value {
	arguments(args, 2, 2)
	t, metatable := c.tableArgument(args), args[1]
	if c.kindOf(metatable) != null && !metatable.isTable() || !c.isNil(c.metamethod(t, "__metatable")) {
		panic(declined)
	}
	if c.escape(metatable); t.kind == newTable {
		t.contents.values[0] = metatable
	} else {
		c.storeValue(c.member(t, int64(unsafe.Offsetof(lua.LTable{}.Metatable))), metatable)
	}
	return t
}

func (c *compiler) concatenate(pieces []*value) *value {
	for _, piece := range pieces {
		if c.unpin(); c.kindOf(piece) != number && !piece.isString() {
			panic(declined)
		}
	}
	result := c.newResult(str, nil)
	c.tryGo(func(f *frame, args []*value) bool {
		const longest = 256 // beyond this, the library checks the limit on memory
		joined := f.pieces[:0]
		for _, piece := range args[1:] {
			if piece.kind == number {
				joined = numeric.Append(joined, f.number(piece))
			} else if text := f.text(piece); len(joined)+len(text) <= longest {
				joined = append(joined, text...)
			} else {
				return false
			}
		}
		f.pieces = joined
		f.setPointer(args[0], partsOf(vm.NewString(joined)).data)
		return true
	}, append([]*value{result}, pieces...)...)
	return result
}

func (c *compiler) stringByte(args []*value) *value {
	arguments(args, 1, 2)
	s, index := c.stringArgument(args), numberConstant(1)
	if len(args) == 2 {
		index = args[1]
	}
	c.numbers(index)
	sample, at := sampleOf[lua.LString](s), sampleOf[lua.LNumber](index)
	position, isWhole := c.whole(index)
	if !isWhole {
		panic(declined)
	}
	data, length := c.bytesOf(s)
	c.asm.OpConstant(backend.Add, backend.Scratch2, position, -1)
	if !c.expectBetween(at >= 1 && at <= lua.LNumber(len(sample)), backend.Below, backend.Scratch2, length) {
		panic(declined)
	}
	result := &value{kind: number, sample: lua.LNumber(sample[int(at)-1])}
	c.asm.Load(backend.Bits8, c.define(result, extraWord, integers), element(data, backend.Scratch2, 0))
	return result
}

func (c *compiler) insert(args []*value) []*value {
	arguments(args, 2, 3)
	list, item := c.tableArgument(args), args[len(args)-1]
	if len(args) == 2 {
		c.rawSet(list, c.calculate(lua.OP_ADD, c.length(list), numberConstant(1)), item)
		return nil
	}
	c.numbers(args[1])
	c.escape(list)
	c.escape(item)
	c.tryGo(func(f *frame, args []*value) bool {
		t, position := f.table(args[0]), numeric.Int(f.number(args[1]))
		if position < 1 || position > vm.Length(t)+1 {
			return false
		}
		vm.Insert(t, position, f.read(args[2]))
		return true
	}, args...)
	return nil
}

func (c *compiler) remove(args []*value) []*value {
	arguments(args, 1, 2)
	c.numbers(args[1:]...)
	c.escape(c.tableArgument(args))
	if len(args) == 1 {
		if last := c.pop(args[0]); last != nil {
			return []*value{last}
		}
	}
	wantsAll := c.wantsAll()
	return []*value{c.ask(func(f *frame, args []*value) lua.LValue {
		t := f.table(args[0])
		position := vm.Length(t)
		if len(args) == 2 {
			position = numeric.Int(f.number(args[1]))
		}
		if removed := vm.Remove(t, position); removed != nil || wantsAll {
			return removed
		}
		return lua.LNil
	}, args...)}
}
