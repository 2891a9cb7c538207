package jit

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/sim"
)

// A name that is read from an enum is a str whose subject is the field. It has its
// position in extraWord, and gains a pointer only when more than a comparison needs one.

// namesOf returns nil unless v is such a name.
func namesOf(v *value) []string {
	if f, ok := v.subject.(*sim.Field); ok {
		return f.Names
	}
	return nil
}

// loadName takes the position to be valid. The address may use scratch registers.
func (c *compiler) loadName(f *sim.Field, from backend.Address, sample ecs.Datum) *value {
	v := &value{kind: str, subject: f, sample: lua.LString(f.Names[sample.Bits])}
	c.asm.Load(backend.Bits8, c.define(v, extraWord, integers), from)
	return v
}

// pointAtName gives a name its pointer. A str points at a Go string, and a field's names never change.
func (c *compiler) pointAtName(v *value) {
	position := c.load(v, extraWord)
	name := c.define(v, mainWord, pointers)
	c.asm.OpConstant(backend.Multiply, name, position, int64(unsafe.Sizeof("")))
	c.asm.OpConstant(backend.Add, name, name, c.addressOf(unsafe.Pointer(&namesOf(v)[0])))
}

// positionIn returns a number, for this instruction only, that says which of the names v is.
// It is -1 for any other constant, and nil if only the bytes can tell.
func (c *compiler) positionIn(names []string, v *value) *value {
	position := lua.LNumber(slices.Index(names, string(sampleOf[lua.LString](v))))
	switch {
	case v.constant != nil:
		return constant(position)
	case !slices.Equal(names, namesOf(v)):
		return nil
	}
	made := &value{kind: number, bounds: between(0, int64(len(names)-1)), sample: position}
	made.words[extraWord] = word{class: integers, register: int8(c.load(v, extraWord))}
	return made
}
