package jit

import (
	"math"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// rawGet is t[key] without metamethods, and whether that can be nil.
func (c *compiler) rawGet(t, key *value) (found *value, mayBeNil bool) {
	if c.kindOf(key); t.kind == newTable {
		if found := c.getVirtual(t, key); found != nil {
			return found, true
		}
		c.escape(t)
	}
	sample := sampleOf[*lua.LTable](t)
	switch {
	case key.isVirtual():
		return constant(lua.LNil), true
	case key.kind == number:
		if item, ok := c.findItem(t, key); ok {
			return c.loadValue(item, vm.Get(sample, sampleOf[lua.LValue](key))), true
		}
		if !c.hasKeys(t) {
			return constant(lua.LNil), true
		}
	case key.isString() && c.identifyString(key):
		if found := c.getName(t, key.constant.(lua.LString)); found != nil {
			return found, found.kind == null
		}
	}
	found = c.newResult(dynamic, nil)
	if probe, ok := key.likely().(lua.LValue); ok {
		found.sample = vm.Get(sample, probe)
	}
	c.callGo(getHelper(key.kind), found, t, key)
	return found, true
}

// getHelper spares the usual keys an allocation.
func getHelper(k kind) helper {
	if k == text {
		return func(f *frame, args []*value) bool {
			f.setDynamic(args[0], f.table(args[1]).RawGetString(f.text(args[2])))
			return true
		}
	}
	return func(f *frame, args []*value) bool {
		f.setDynamic(args[0], vm.Get(f.table(args[1]), f.read(args[2])))
		return true
	}
}

// hasKeys guards whether a table may hold anything outside its array.
func (c *compiler) hasKeys(t *value) bool {
	count := c.fetch(backend.Scratch0, c.member(t, vm.TableKeys+lengthField))
	return c.expect(vm.HasKeys(sampleOf[*lua.LTable](t)), backend.NotEqual, count, 0)
}

// itemAddress returns the address of array[index] in Scratch1, which index may be.
func (c *compiler) itemAddress(array, index backend.Register) backend.Address {
	c.asm.OpConstant(backend.ShiftLeft, backend.Scratch1, index, 4)
	return element(array, backend.Scratch1, 0)
}

// findItem guards whether a number is a key of a table's array, and if so
// returns the item's address, in scratch registers.
func (c *compiler) findItem(t, key *value) (backend.Address, bool) {
	index, isWhole := c.whole(key)
	if !isWhole {
		return backend.Address{}, false
	}
	at, size := sampleOf[lua.LNumber](key), len(vm.Array(sampleOf[*lua.LTable](t)))
	length := c.fetch(backend.Scratch0, c.member(t, vm.TableArray+lengthField))
	c.asm.OpConstant(backend.Add, backend.Scratch1, index, -1)
	if !c.expectBetween(at >= 1 && at <= lua.LNumber(size), backend.Below, backend.Scratch1, length) {
		return backend.Address{}, false
	}
	return c.itemAddress(c.fetch(backend.Scratch0, c.member(t, vm.TableArray)), backend.Scratch1), true
}

// overwrite compiles t[key] = v if that only replaces a value, and reports whether it does.
func (c *compiler) overwrite(t, key, v *value) bool {
	sample := sampleOf[*lua.LTable](t)
	switch c.kindOf(key); {
	case key.kind == number:
		c.escape(v)
		item, ok := c.findItem(t, key)
		if !ok {
			return false
		}
		if sample.Metatable == lua.LNil {
			c.expect(true, backend.Equal, c.fetch(backend.Scratch2, c.member(t, int64(unsafe.Offsetof(sample.Metatable)))), int64(tags[null]))
		} else if c.expect(vm.Get(sample, sampleOf[lua.LValue](key)) == lua.LNil, backend.Equal, c.fetch(backend.Scratch2, item), int64(tags[null])) {
			return false
		}
		c.storeValue(item, v)
		return true
	case key.isString() && c.identifyString(key) && !c.isNil(v):
		c.escape(v)
		c.willAssignName(t, key.constant.(lua.LString))
		slot, presence := c.findName(t, key.constant.(lua.LString))
		if presence == present {
			c.storeValue(slot, v)
		}
		return presence == present
	}
	return false
}

// willAssignName must come before the code of a store with a constant key.
func (c *compiler) willAssignName(t *value, name lua.LString) {
	guarded, p := c.loop.Guarded(), place{name: string(name)}
	if known, ok := t.constant.(*lua.LTable); ok {
		p.owner = unsafe.Pointer(known)
	} else if guarded != nil {
		c.expect(sampleOf[*lua.LTable](t) == guarded, backend.Equal, c.pointer(t), c.addressOf(unsafe.Pointer(guarded)))
	}
	if sampleOf[*lua.LTable](t) == guarded {
		panic(declined)
	}
	c.willAssign(p)
}

// rawSet is t[key] = v without metamethods.
func (c *compiler) rawSet(t, key, v *value) {
	if c.kindOf(key); t.kind == newTable && c.setVirtual(t, key, v) {
		return
	}
	c.escape(t)
	c.escape(key)
	c.escape(v)
	if key.kind == number && c.appendItem(t, key, v) {
		return
	}
	name, isName := key.constant.(lua.LString)
	if isName {
		c.willAssignName(t, name)
	}
	c.tryGo(func(f *frame, args []*value) bool {
		t, key := f.table(args[0]), f.read(args[1])
		switch key := key.(type) {
		case *lua.LNilType:
			return false
		case lua.LNumber:
			if math.IsNaN(float64(key)) {
				return false
			}
		case lua.LString:
			if !isName && (t == f.loop.Guarded() || f.isAssumed(place{owner: unsafe.Pointer(t), name: string(key)})) {
				return false
			}
		}
		vm.Store(t, key, f.read(args[2]))
		return true
	}, t, key, v)
}

// appendItem compiles a store just past the array, if it is one and there is room.
func (c *compiler) appendItem(t, key, v *value) bool {
	index, isWhole := c.whole(key)
	if !isWhole {
		return false
	}
	array := vm.Array(sampleOf[*lua.LTable](t))
	length := c.fetch(backend.Scratch0, c.member(t, vm.TableArray+lengthField))
	c.asm.OpConstant(backend.Add, backend.Scratch1, index, -1)
	if !c.expectBetween(sampleOf[lua.LNumber](key) == lua.LNumber(len(array)+1), backend.Equal, backend.Scratch1, length) ||
		!c.expectBetween(len(array) < cap(array), backend.Below, length, c.fetch(backend.Scratch2, c.member(t, vm.TableArray+capacityField))) {
		return false
	}
	c.asm.Store(backend.Bits64, c.member(t, vm.TableArray+lengthField), index)
	c.storeValue(c.itemAddress(c.fetch(backend.Scratch0, c.member(t, vm.TableArray)), backend.Scratch1), v)
	return true
}

// pop is vm.Remove at the end of a plain list. It returns nil for any other table,
// and for a list whose array is due to shrink.
func (c *compiler) pop(t *value) *value {
	const length, room = backend.Scratch2, backend.Scratch0
	array := vm.Array(sampleOf[*lua.LTable](t))
	if c.hasKeys(t) || !c.expect(len(array) > 0, backend.NotEqual, c.fetch(length, c.member(t, vm.TableArray+lengthField)), 0) {
		return nil
	}
	index := &value{kind: number}
	c.asm.OpConstant(backend.Add, c.define(index, extraWord, integers), length, -1)
	last := c.load(index, extraWord)
	c.asm.OpConstant(backend.Multiply, backend.Scratch1, last, vm.SlackFactor)
	c.asm.OpConstant(backend.Add, backend.Scratch1, backend.Scratch1, vm.SlackItems)
	isSnug := cap(array) <= vm.SlackFactor*(len(array)-1)+vm.SlackItems
	if !c.expectBetween(isSnug, backend.LessOrEqual, c.fetch(room, c.member(t, vm.TableArray+capacityField)), backend.Scratch1) {
		return nil
	}
	address := func() backend.Address {
		return c.itemAddress(c.fetch(backend.Scratch0, c.member(t, vm.TableArray)), last)
	}
	item := c.loadValue(address(), array[len(array)-1])
	if c.isNil(item) {
		return nil
	}
	c.asm.Store(backend.Bits64, c.member(t, vm.TableArray+lengthField), last)
	c.storeValue(address(), constant(lua.LNil))
	return item
}

// length is #v.
func (c *compiler) length(v *value) *value {
	switch c.kindOf(v) {
	case str, text:
		if known, ok := v.constant.(lua.LString); ok {
			return numberConstant(float64(len(known)))
		}
		return c.stringLength(v)
	case newTable:
		if items := v.contents.items(); len(items) == 0 || !c.isNil(items[len(items)-1]) {
			return numberConstant(float64(len(items)))
		}
		c.escape(v)
	case table:
	default:
		panic(declined)
	}
	sample := sampleOf[*lua.LTable](v)
	length, owner := &value{kind: number, sample: lua.LNumber(vm.Length(sample))}, c.pointer(v)
	// The array's length is the answer, unless it ends in nil or the table has far items.
	size := c.fetch(c.define(length, extraWord, integers), field(owner, vm.TableArray+lengthField))
	noKeys := c.asm.BranchConstant(backend.Equal, c.fetch(backend.Scratch0, field(owner, vm.TableKeys+lengthField)), 0)
	firstKey := c.fetch(backend.Scratch0, field(c.fetch(backend.Scratch0, field(owner, vm.TableKeys)), 0))
	mayBeFar := c.asm.BranchConstant(backend.NotEqual, firstKey, int64(tags[str]))
	c.bind(noKeys)
	empty := c.asm.BranchConstant(backend.Equal, size, 0)
	last := c.itemAddress(c.fetch(backend.Scratch0, field(owner, vm.TableArray)), size)
	last.Offset -= ifaceSize
	endsInNil := c.asm.BranchConstant(backend.Equal, c.fetch(backend.Scratch0, last), int64(tags[null]))
	c.bind(empty)
	c.coldExit(newHelperExit(func(f *frame, args []*value) bool {
		f.setInteger(args[0], int64(vm.Length(f.table(args[1]))))
		return true
	}, length, v), mayBeFar, endsInNil).resume = c.hot.Here()
	return length
}
