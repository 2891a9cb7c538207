package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// mostGroups bounds the maps that generated code searches from end to end. It
// cannot hash a key, so it leaves larger ones to Go.
const mostGroups = 4

type presence uint8

const (
	unknown presence = iota
	absent
	present
)

// getName is rawGet for a constant string. It returns nil if Go must look.
func (c *compiler) getName(t *value, name lua.LString) *value {
	sample := sampleOf[*lua.LTable](t)
	read := func() lua.LValue { return sample.RawGetString(string(name)) }
	// Numbers, strings and booleans are too often a game's state to bet on.
	if found := kindOf(read()); t.constant != nil && (found == null || found >= table) {
		if assumed := c.assume(place{owner: unsafe.Pointer(sample), name: string(name)}, read); assumed != nil {
			return assumed
		}
	}
	switch slot, presence := c.findName(t, name); presence {
	case present:
		return c.loadValue(slot, read())
	case absent:
		return constant(lua.LNil)
	}
	return nil
}

// findName guards whether a table has a name, and if so returns the address of
// its value, in scratch registers.
func (c *compiler) findName(t *value, name lua.LString) (backend.Address, presence) {
	const groups = backend.Scratch0
	if !vm.CanReadMaps || !isShort(name) {
		return backend.Address{}, unknown
	}
	layout := vm.FindName(sampleOf[*lua.LTable](t), string(name))
	names := c.fetch(backend.Scratch0, c.member(t, vm.TableNames))
	if !c.expect(layout.HasMap, backend.NotEqual, names, 0) {
		return backend.Address{}, absent
	}
	parts := c.fetch(backend.Scratch1, field(names, vm.MapParts))
	if layout.Parts > 1 {
		c.expect(false, backend.Below, parts, 2)
		return backend.Address{}, unknown
	}
	c.expect(true, backend.Equal, parts, int64(layout.Parts))
	if directory := c.fetch(groups, field(names, vm.MapDirectory)); layout.Parts == 1 {
		part := c.fetch(groups, field(directory, 0))
		c.expect(true, backend.Equal, c.fetch(backend.Scratch1, field(part, vm.PartLast)), int64(layout.Groups-1))
		c.fetch(groups, field(part, vm.PartGroups))
	} else if !c.expect(layout.Groups > 0, backend.NotEqual, directory, 0) {
		return backend.Address{}, absent
	}
	// Small tables that were filled alike have a name in the same slot. Larger ones hash differently.
	if layout.Slot >= 0 && (c.misses < 2 && layout.Parts == 0 || t.constant != nil && c.misses < 8 || c.misses == 0 && layout.Groups > mostGroups) {
		c.bet(c.unlessKey(field(groups, layout.Slot), backend.Scratch1, name)...)
		return field(groups, layout.Slot+vm.SlotValue), present
	}
	if layout.Groups > mostGroups {
		return backend.Address{}, unknown
	}
	if c.expectNone(layout.Slot < 0, c.search(layout.Groups, name)...) {
		return backend.Address{}, absent
	}
	return field(groups, vm.SlotValue), present
}

// unlessKey jumps unless a slot holds a name. It uses scratch and Scratch2.
func (c *compiler) unlessKey(slot backend.Address, scratch backend.Register, name lua.LString) []backend.Jump {
	length := c.fetch(scratch, field(slot.Base, slot.Offset+lengthField))
	jumps := []backend.Jump{c.asm.BranchConstant(backend.NotEqual, length, int64(len(name)))}
	return append(jumps, c.unlessBytes(c.fetch(scratch, slot), backend.Scratch2, name)...)
}

// search moves Scratch0 through the slots of so many groups, and jumps when it is at a name's.
func (c *compiler) search(groups int, name lua.LString) (found []backend.Jump) {
	const slot = backend.Scratch0
	counter := &value{}
	end := c.define(counter, extraWord, integers)
	for range groups {
		c.asm.OpConstant(backend.Add, end, slot, vm.GroupSize)
		c.asm.OpConstant(backend.Add, slot, slot, vm.GroupSlots)
		first := c.asm.Jump()
		candidate := c.hot.Here()
		others := c.unlessBytes(c.fetch(backend.Scratch1, field(slot, 0)), backend.Scratch2, name)
		found = append(found, c.asm.Jump())
		c.bind(others...)
		next := c.hot.Here()
		c.asm.OpConstant(backend.Add, slot, slot, vm.SlotSize)
		finished := c.asm.Branch(backend.Equal, slot, end)
		c.bind(first)
		c.asm.Link(c.asm.BranchConstant(backend.NotEqual, c.fetch(backend.Scratch1, field(slot, lengthField)), int64(len(name))), next)
		c.asm.Link(c.asm.Jump(), candidate)
		c.bind(finished)
	}
	c.drop(&counter.words[extraWord])
	return found
}
