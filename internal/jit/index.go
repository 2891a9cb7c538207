package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// longestChain bounds the __index and __newindex tables that one access follows.
const longestChain = 8

// index compiles object[key].
func (c *compiler) index(object, key *value) {
	for range longestChain {
		c.unpin()
		switch c.refine(object) {
		case view:
			c.yield(c.getField(object, key))
			return
		case record:
			c.yield(c.getRecordField(object, key))
			return
		case table, newTable:
			if found, mayBeNil := c.rawGet(object, key); !mayBeNil || c.endsLookup(object, found) {
				// The checks of a declaration read its caller's locals, dead ones too.
				if c.world == nil && object.constant == c.loop.Guarded() && c.kindOf(found) == function {
					panic(abandoned)
				}
				c.yield(found)
				return
			}
		}
		handler := c.metamethod(object, "__index")
		switch c.kindOf(handler) {
		case null:
			if !object.isTable() {
				panic(declined)
			}
			c.yield(handler)
			return
		case function:
			c.callMetamethod(handler, object, key)
			return
		}
		object = handler
	}
	panic(declined)
}

// endsLookup guards that __index does not apply. Where a table has no metatable,
// it leaves the value unexamined, so that nil and other values share the code.
func (c *compiler) endsLookup(t, found *value) bool {
	if found.kind == dynamic && t.kind == table && sampleOf[*lua.LTable](t).Metatable == lua.LNil {
		return c.metatable(t).kind == null
	}
	return !c.isNil(found)
}

// assign compiles object[key] = v.
func (c *compiler) assign(object, key, v *value) {
	for range longestChain {
		c.unpin()
		if c.refine(object) == view {
			c.setField(object, key, v)
			c.advance()
			return
		}
		if object.kind == table && c.overwrite(object, key, v) {
			c.advance()
			return
		}
		handler := c.metamethod(object, "__newindex")
		if c.kindOf(handler); object.isTable() && (handler.kind == null || c.holds(object, key)) {
			c.rawSet(object, key, v)
			c.advance()
			return
		}
		if handler.kind == function {
			c.callMetamethod(handler, object, key, v)
			return
		}
		object = handler
	}
	panic(declined)
}

func (c *compiler) holds(t, key *value) bool {
	found, _ := c.rawGet(t, key)
	return !c.isNil(found)
}

// metatable returns a table or nil.
func (c *compiler) metatable(v *value) *value {
	const bets = 8
	var offset uintptr
	var sample lua.LValue
	switch c.kindOf(v) {
	case newTable:
		return v.contents.metatable()
	case table:
		offset, sample = unsafe.Offsetof(lua.LTable{}.Metatable), sampleOf[*lua.LTable](v).Metatable
	case userdata:
		data := sampleOf[*lua.LUserData](v)
		offset, sample = unsafe.Offsetof(data.Metatable), data.Metatable
		if v.constant != nil {
			if assumed := c.assume(place{unsafe.Pointer(data), "metatable", property}, func() lua.LValue { return data.Metatable }); assumed != nil {
				return assumed
			}
		}
	case str, text:
		l := c.lua.L
		if assumed := c.assume(place{name: "metatable of strings", sort: property}, func() lua.LValue { return vm.StringMetatable(l) }); assumed != nil {
			return assumed
		}
		fallthrough
	default:
		panic(declined)
	}
	switch found := kindOf(sample); {
	case found == null:
		c.expect(true, backend.Equal, c.fetch(backend.Scratch0, c.member(v, int64(offset))), int64(tags[null]))
	case found != table:
		panic(declined)
	case c.misses < bets:
		c.bet(c.asm.BranchConstant(backend.NotEqual, c.fetch(backend.Scratch0, c.member(v, int64(offset)+ifaceData)), c.addressOf(partsOf(sample).data)))
	default:
		loaded := c.loadValue(c.member(v, int64(offset)), sample)
		c.kindOf(loaded)
		return loaded
	}
	return constant(sample)
}

func (c *compiler) metamethod(v *value, event string) *value {
	metatable := c.metatable(v)
	if metatable.kind == null {
		return metatable
	}
	c.unpin()
	handler, _ := c.rawGet(metatable, constant(lua.LString(event)))
	return handler
}
