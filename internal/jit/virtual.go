package jit

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// largestVirtual bounds the values in a table that has not been allocated.
const largestVirtual = 16

// contents is what a virtual table or component value holds.
type contents struct {
	names []lua.LValue
	// values has the metatable, a value for each name, and then the items. No name's is nil.
	values []*value
	// itemRoom and nameRoom are the sizes that its constructor asked for.
	itemRoom, nameRoom int
	// isUnrolled marks a list that a loop goes through with constant indexes.
	isUnrolled bool
}

func newVirtualTable(items, names int) *value {
	return &value{kind: newTable, contents: &contents{values: []*value{constant(lua.LNil)}, itemRoom: items, nameRoom: names}}
}

func (t *contents) metatable() *value { return t.values[0] }
func (t *contents) fields() []*value  { return t.values[1 : 1+len(t.names)] }
func (t *contents) items() []*value   { return t.values[1+len(t.names):] }

func (t *contents) with(values []*value) *contents {
	copied := *t
	copied.values = values
	return &copied
}

func (t *contents) sameShape(other *contents) bool {
	return len(t.values) == len(other.values) && slices.Equal(t.names, other.names)
}

// walk yields v and all that it holds.
func (v *value) walk(yield func(*value) bool) bool {
	if v.contents != nil && slices.ContainsFunc(v.contents.values, func(inner *value) bool { return !inner.walk(yield) }) {
		return false
	}
	return yield(v)
}

// fits reports whether a virtual table can take more values, and stay small and free of cycles.
func fits(t *value, more ...*value) bool {
	size := 0
	count := func(*value) bool { size++; return size <= 3*largestVirtual }
	return len(t.contents.values)+len(more) <= 1+largestVirtual && t.walk(count) && !slices.ContainsFunc(more, func(v *value) bool {
		return !v.walk(func(inner *value) bool { return inner != t && count(inner) })
	})
}

// getVirtual returns nil if only a real table can answer.
func (c *compiler) getVirtual(t, key *value) *value {
	if key.isString() {
		c.identifyString(key)
	}
	items := t.contents.items()
	if i := slices.Index(t.contents.names, key.constant); i >= 0 {
		return t.contents.fields()[i]
	}
	if x, ok := key.constant.(lua.LNumber); ok && isWhole(x) && x >= 1 && int(x) <= len(items) {
		return items[int(x)-1]
	}
	if key.constant == nil && (key.isString() && len(t.contents.names) > 0 || key.kind == number && len(items) > 0) {
		return nil
	}
	return constant(lua.LNil)
}

// setVirtual reports whether the table could stay virtual.
func (c *compiler) setVirtual(t, key, v *value) bool {
	if key.constant == nil || !fits(t, v) {
		return false
	}
	held := t.contents
	at, isName := slices.Index(held.names, key.constant), key.kind == str
	x, _ := key.constant.(lua.LNumber)
	switch index := int(x); {
	case isName && c.isNil(v):
		return at < 0
	case at >= 0:
		held.fields()[at] = v
	case isName:
		held.values = slices.Insert(held.values, 1+len(held.names), v)
		held.names = append(slices.Clip(held.names), key.constant)
	case !isWhole(x) || index < 1 || index > len(held.items())+1:
		return false
	case index <= len(held.items()):
		held.items()[index-1] = v
	default:
		held.values = append(held.values, v)
	}
	return true
}

func (c *compiler) setList(in *instruction) {
	count := in.b
	if count == 0 {
		count = lua.MultRet
	}
	t, items := c.get(in.a), c.several(in.a+1, count)
	if t.kind != newTable || in.c != 1 || len(t.contents.items()) > 0 || !fits(t, items...) {
		panic(declined)
	}
	t.contents.values = append(t.contents.values, items...)
	c.advance()
}

// escapeGrowing allocates the tables that a loop is likely to fill, which would
// otherwise have a different shape in every round.
func (c *compiler) escapeGrowing() {
	for _, v := range c.between(c.current().locals, len(c.registers)) {
		if v.kind == newTable && !v.contents.isUnrolled && len(v.contents.names) == 0 && !c.isUnrolling(v) {
			c.escape(v)
		}
	}
}

// isUnrolling reports whether v is an item of a list that a loop is going through.
func (c *compiler) isUnrolling(v *value) bool {
	return slices.ContainsFunc(c.registers, func(list *value) bool {
		return list != nil && list.kind == newTable && list.contents.isUnrolled && slices.Contains(list.contents.items(), v)
	})
}

// escape gives v a Lua value, if it has none. It changes scratch registers.
func (c *compiler) escape(v *value) {
	if !v.isVirtual() && v.kind != text {
		return
	}
	made := c.newResult(userdata, nil)
	var shape *vm.Shape
	if v.contents != nil {
		for _, inner := range v.contents.values {
			c.escape(inner)
		}
		shape = vm.NewShape(v.contents.names)
	}
	c.callGo(func(f *frame, args []*value) bool {
		f.setPointer(args[0], partsOf(f.make(args[1], shape, f.read)).data)
		return true
	}, made, v)
	switch v.kind {
	case view, record:
		v.words[mainWord] = made.words[mainWord]
		return
	case text:
		made.kind, made.sample = str, v.sample
	case newTable:
		made.kind = table
	}
	for i := range v.words {
		c.drop(&v.words[i])
	}
	*v = *made
}

// build returns the Lua value of v, making those that it holds only once.
func (f *frame) build(v *value, built map[*value]lua.LValue) lua.LValue {
	if !v.isVirtual() {
		return f.read(v)
	}
	if built[v] == nil {
		built[v] = f.make(v, nil, func(inner *value) lua.LValue { return f.build(inner, built) })
	}
	return built[v]
}

// make allocates a virtual value. Shape may be nil.
func (f *frame) make(v *value, shape *vm.Shape, read func(*value) lua.LValue) lua.LValue {
	switch v.kind {
	case text:
		return f.read(v)
	case view:
		return f.module.View(f.view(v))
	case record:
		return f.module.Record(f.record(v))
	case newComponentValue:
		return f.module.Value(f.componentValue(v))
	}
	var buffer [1 + largestVirtual]lua.LValue
	held := v.contents
	for i, inner := range held.values {
		buffer[i] = read(inner)
	}
	fields, items := buffer[1:1+len(held.names)], buffer[1+len(held.names):len(held.values)]
	var t *lua.LTable
	if shape != nil && len(fields) > 0 && len(fields) >= held.nameRoom {
		t = shape.New(fields)
	} else {
		t = vm.NewTable(max(held.itemRoom, len(items)), max(held.nameRoom, len(fields)))
		for i, name := range held.names {
			vm.Store(t, name, fields[i])
		}
	}
	for i, item := range items {
		vm.StoreIndex(t, i+1, item)
	}
	t.Metatable = buffer[0]
	return t
}
