package jit

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/sim"
)

// fieldsOf returns the contents of a constructor that has only names of a schema's fields.
func (c *compiler) fieldsOf(schema *sim.Schema, given *value) *contents {
	if c.kindOf(given) == null {
		given = newVirtualTable(0, 0)
	}
	if given.kind != newTable || len(given.contents.items()) > 0 ||
		slices.ContainsFunc(given.contents.names, func(name lua.LValue) bool { return schema.Find(name.String()) == nil }) {
		panic(declined)
	}
	return given.contents.with(append([]*value{constant(lua.LNil)}, given.contents.fields()...))
}

// newComponentValue is Position{ x = 1 }. It checks the fields now, as the interpreter does.
func (c *compiler) newComponentValue(args []*value) *value {
	arguments(args, 1, 2)
	if c.world == nil {
		panic(declined)
	}
	component := object[*sim.Component](c, args[0])
	held := c.fieldsOf(&component.Schema, nth(args, 1))
	for i, v := range held.fields() {
		c.unpin()
		if f := component.Find(held.names[i].String()); c.encode(f, v) == nil && (f.Kind != ecs.String || !v.isString()) {
			panic(declined)
		}
	}
	return &value{kind: newComponentValue, subject: component, contents: held}
}

// A fieldReader turns a virtual constructor into assignments. Its names are
// looked up once, when the code is compiled.
type fieldReader struct {
	fields      []*sim.Field
	assignments []ecs.Assignment
	// left has the positions of those that generated code does not fill.
	left []int
}

func newFieldReader(schema *sim.Schema, held *contents) *fieldReader {
	r := &fieldReader{fields: make([]*sim.Field, len(held.names)), assignments: make([]ecs.Assignment, len(held.names))}
	for i, name := range held.names {
		r.fields[i] = schema.Find(name.String())
		r.assignments[i].Field = r.fields[i].Number
		r.left = append(r.left, i)
	}
	return r
}

// storeFloats emits code that fills the assignments which need no check.
func (c *compiler) storeFloats(r *fieldReader, held *contents) *fieldReader {
	r.left = slices.DeleteFunc(r.left, func(i int) bool {
		v := held.fields()[i]
		if v.kind != number || !isFloat(r.fields[i].Kind) {
			return false
		}
		c.unpin()
		c.storeEncoded(r.fields[i], absolute(c.addressOf(unsafe.Pointer(&r.assignments[i].Bits))), v)
		return true
	})
	return r
}

// read fills the assignments that are left, and reports whether the values fit their fields.
func (r *fieldReader) read(f *frame, held *contents) bool {
	var err error
	for _, i := range r.left {
		if v, field, to := held.fields()[i], r.fields[i], &r.assignments[i]; v.kind == number && field.Kind.Numeric() {
			to.Datum, err = field.EncodeNumber(f.number(v))
		} else {
			to.Datum, err = field.Encode(f.module.World(), f.read(v))
		}
		if err != nil {
			return false
		}
	}
	return true
}

func (f *frame) componentValue(v *value) sim.Value {
	component := v.subject.(*sim.Component)
	r := newFieldReader(&component.Schema, v.contents)
	r.read(f, v.contents) // they were checked when it was made
	return sim.Value{Component: component, Fields: r.assignments}
}

// A valueReader turns the arguments of one spawn or add into values.
type valueReader struct {
	// virtual has a reader for each argument that is a virtual component value.
	virtual []*fieldReader
	values  []sim.Value
	// varies is false if generated code does all that differs from call to call,
	// and then the values are read only once.
	varies, isRead bool
}

// newValueReader also makes the other arguments real.
func (c *compiler) newValueReader(args []*value) *valueReader {
	for _, v := range args {
		if v.kind != newComponentValue {
			c.escape(v)
		}
	}
	r := &valueReader{virtual: make([]*fieldReader, len(args))}
	for i, v := range args {
		if v.kind == newComponentValue {
			r.virtual[i] = c.storeFloats(newFieldReader(&v.subject.(*sim.Component).Schema, v.contents), v.contents)
			r.varies = r.varies || len(r.virtual[i].left) > 0
		} else if v.constant == nil {
			r.varies = true
		}
	}
	return r
}

// read finds what components, values and prefabs stand for, or reports that an argument is none of those.
func (r *valueReader) read(f *frame, args []*value) bool {
	if r.isRead {
		return true
	}
	r.values = r.values[:0]
	for i, v := range args {
		if fields := r.virtual[i]; fields != nil {
			fields.read(f, v.contents) // they were checked when it was made
			r.values = append(r.values, sim.Value{Component: v.subject.(*sim.Component), Fields: fields.assignments})
			continue
		}
		data, _ := f.read(v).(*lua.LUserData)
		if data == nil {
			return false
		}
		switch held := data.Value.(type) {
		case *sim.Component:
			r.values = append(r.values, sim.Value{Component: held})
		case *sim.Value:
			r.values = append(r.values, *held)
		case *sim.Prefab:
			r.values = append(r.values, held.Values...)
		default:
			return false
		}
	}
	r.isRead = !r.varies
	return true
}
