package frontend

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// An object is a table, an upvalue or a userdata in the Lua heap. Every access to
// one is noted, for the alias analysis in package kernel.

func anyObject(origins []*kernel.Origin, satisfies func(lua.LValue) bool) bool {
	return slices.ContainsFunc(origins, func(o *kernel.Origin) bool { return slices.ContainsFunc(o.Objects, satisfies) })
}

func (c *Compiler) newAccess(object, key Value) *kernel.Access {
	a := &kernel.Access{Name: nameOf(object) + suffixOf(key.uniform), At: c.Here(), Containers: object.origins, Key: key.uniform, KeyKinds: key.Kinds &^ IsNil}
	if object.uniform != nil {
		if a.Name = pathName(object.uniform, key.uniform); object.uniform.Source == kernel.Upvalue {
			a.KeyKinds = IsNil
		}
	}
	return a
}

func nameOf(object Value) string {
	if len(object.origins) == 0 {
		return "a table"
	}
	return object.origins[0].Name
}

func (c *Compiler) noteRead(object, key Value) {
	a := c.newAccess(object, key)
	if !slices.ContainsFunc(c.Kernel.HeapReads, func(b *kernel.Access) bool {
		return a.Key == b.Key && a.KeyKinds == b.KeyKinds && slices.Equal(a.Containers, b.Containers)
	}) {
		c.Kernel.HeapReads = append(c.Kernel.HeapReads, a)
	}
}

// noteWrite also exits unless the write is a plain store that changes no metamethod.
func (c *Compiler) noteWrite(object, key Value) *kernel.Access {
	const problem = "an assignment calls or changes a metamethod, or fails"
	object = c.Require(object, IsObject, noTable)
	a := c.newAccess(object, key)
	c.guard(a.Assignable, problem)
	switch name := key.uniform; {
	case object.uniform != nil && object.uniform.Source == kernel.Upvalue:
	case name != nil && key.Kinds != IsView:
		c.guard(func() bool { return plainKey(name.Value) }, problem)
	case key.enum != nil && !slices.ContainsFunc(key.enum.Names, func(name string) bool { return !plainKey(lua.LString(name)) }):
	default:
		key = c.Require(key, anyStored&^IsNil, problem)
		c.ExitIf(c.Op(ir.AndNot, c.Is(key, IsNumber), c.Op(ir.Equal, key.Bits, key.Bits)), problem)
		c.ExitIf(c.Op(ir.AndNot, c.Is(key, IsString), c.Op(ir.Same, c.Op(ir.And, key.Bits, c.Bits(kernel.Metafield)), c.False)), problem)
	}
	c.Kernel.HeapWrites = append(c.Kernel.HeapWrites, a)
	return a
}

// plainKey reports whether a table may have the key, and it names no metamethod.
func plainKey(key lua.LValue) bool {
	switch key := key.(type) {
	case lua.LString:
		return !strings.HasPrefix(string(key), "__")
	case lua.LNumber:
		return !math.IsNaN(float64(key))
	}
	return key != lua.LNil
}

func (c *Compiler) readObject(object, key Value) Value {
	c.noteRead(object, key)
	return c.peek(object, key)
}

// peek is a read that is not checked against the function's writes.
func (c *Compiler) peek(object, key Value) Value {
	if object.uniform != nil {
		if record, ok := kernel.Held(object.uniform.Value).(*sim.Record); ok {
			return c.byField(record.Schema, key, func(field *sim.Field) Value { return c.capturedField(object.uniform, field) })
		}
	}
	if object.uniform == nil || key.uniform == nil {
		return c.entry(object, key, false)
	}
	name := pathName(object.uniform, key.uniform)
	u := c.reach(kernel.Route{Source: kernel.Indexed, Parent: object.uniform, Key: key.uniform}, name, nil)
	if u == nil {
		c.Exit("reading "+name+" calls a metamethod or fails", "use a plain table, or a table as __index")
	}
	if c.function.Foreseen && lua.LVIsFalse(u.Value) {
		c.noteUnset(name, u.Value)
		return c.unforeseen()
	}
	return c.valueOf(u)
}

// capturedField reads the event or old copy of a system that has started this pass.
func (c *Compiler) capturedField(record *uniform, field *sim.Field) Value {
	k := c.Kernel
	return c.Computed(record.Name+"."+field.Name, [2]any{record, field}, func() lua.LValue {
		return kernel.Held(record.Value).(*sim.Record).Get(k.World, field)
	})
}

func (c *Compiler) objectLength(object Value) Value {
	c.noteRead(object, Value{Kinds: IsNumber})
	if object.uniform == nil {
		return c.lookUp(object, kernel.Lookup{Selector: kernel.Length}, "#%s", 0)
	}
	u := c.reach(kernel.Route{Source: kernel.ParentsLength, Parent: object.uniform}, "#"+object.uniform.Name, nil)
	if u == nil {
		c.Exit("the length of a value that has none", "")
	}
	return c.valueOf(u)
}

const storedOutside = "a view, or a table or function made here, is stored outside the call"

func (c *Compiler) writeObject(object, key, v Value) {
	if c.repeatsMetafield(object, key, v) {
		return
	}
	v = c.Require(v, anyStored, storedOutside)
	k := c.Kernel
	c.Change("assign "+c.noteWrite(object, key).Name, func(record []uint64) error {
		k.Assign(record[0], record[1], k.Value(record[2]))
		return nil
	}, object.Bits, c.word(key), c.word(v))
}
