package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// A Lua number on the heap is a pointer to a float that never changes. Those are
// taken from blocks, which live as long as any number in them, so they are small.
type boxes struct {
	block *[64]float64
	left  int64
}

func (b *boxes) refill() { b.block, b.left = new([64]float64), int64(len(b.block)) }

func (b *boxes) box(x float64) lua.LValue {
	if b.left == 0 {
		b.refill()
	}
	b.left--
	b.block[b.left] = x
	return fromParts(tags[number], unsafe.Pointer(&b.block[b.left]))
}

// writeBarrier is the runtime's flag, which it keeps reachable for generated code.
// It changes only while every goroutine is stopped in Go code.
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

// boxNumber puts a number on the heap, and returns a value that points at it.
func (c *compiler) boxNumber(v *value) *value {
	x, boxed := c.float(v), &value{kind: dynamic, sample: v.sample}
	again := c.hot.Here()
	c.asm.Constant(backend.Scratch0, uint64(c.addressOf(unsafe.Pointer(&c.boxes))))
	left := field(backend.Scratch0, int64(unsafe.Offsetof(boxes{}.left)))
	c.asm.Load(backend.Bits64, backend.Scratch1, left)
	c.rarely(c.asm.BranchConstant(backend.Equal, backend.Scratch1, 0), func(f *frame, _ []*value) bool {
		f.refill()
		return true
	}).resume = again
	c.asm.OpConstant(backend.Subtract, backend.Scratch1, backend.Scratch1, 1)
	c.asm.Store(backend.Bits64, left, backend.Scratch1)
	box := c.define(boxed, mainWord, pointers)
	c.asm.Load(backend.Bits64, box, field(backend.Scratch0, int64(unsafe.Offsetof(boxes{}.block))))
	c.asm.LoadAddress(box, element(box, backend.Scratch1, 3))
	c.asm.StoreFloat(backend.Bits64, field(box, 0), c.withoutNegativeZero(x))
	return boxed
}

// withoutNegativeZero returns x in a scratch register, with 0 for -0.
func (c *compiler) withoutNegativeZero(x backend.Float) backend.Float {
	c.asm.FloatConstant(backend.FloatScratch1, 0)
	c.asm.FloatOp(backend.FloatAdd, backend.FloatScratch1, x, backend.FloatScratch1)
	return backend.FloatScratch1
}

// toDynamic returns v in the form that Go has it.
func (c *compiler) toDynamic(v *value) *value {
	if c.escape(v); v.kind <= opaque && v.constant == nil {
		return v
	}
	made, tag := &value{kind: dynamic, sample: v.likely()}, tags[v.kind]
	switch {
	case v.constant != nil:
		tag = partsOf(v.constant).tag
		c.asm.Constant(c.define(made, mainWord, pointers), uint64(c.addressOf(partsOf(v.constant).data)))
	case v.kind == number:
		made = c.boxNumber(v)
	default:
		from := c.pointer(v)
		c.asm.Move(c.define(made, mainWord, pointers), from)
	}
	c.asm.Constant(c.define(made, extraWord, integers), uint64(tag))
	return made
}

// loadValue reads a lua.LValue. The address may use scratch registers.
func (c *compiler) loadValue(from backend.Address, sample lua.LValue) *value {
	v := &value{kind: dynamic, sample: sample}
	c.asm.Load(backend.Bits64, c.define(v, extraWord, integers), from)
	from.Offset += ifaceData
	c.asm.Load(backend.Bits64, c.define(v, mainWord, pointers), from)
	return v
}

// storeValue writes a lua.LValue to the heap. While the collector is marking, Go
// does it instead, with a write barrier. The address may use scratch registers.
func (c *compiler) storeValue(to backend.Address, v *value) {
	destination := &value{}
	c.asm.LoadAddress(c.define(destination, mainWord, pointers), to)
	c.unpin()
	v = c.toDynamic(v)
	target, tag, data := c.pointer(destination), c.load(v, extraWord), c.pointer(v)
	c.asm.Load(backend.Bits8, backend.Scratch0, absolute(c.addressOf(unsafe.Pointer(&writeBarrier.enabled))))
	barrier := c.rarely(c.asm.BranchConstant(backend.NotEqual, backend.Scratch0, 0), func(f *frame, args []*value) bool {
		*(*lua.LValue)(f.pointer(args[0])) = f.read(args[1]) // destination points at one
		return true
	}, destination, v)
	c.asm.Store(backend.Bits64, field(target, 0), tag)
	c.asm.Store(backend.Bits64, field(target, ifaceData), data)
	barrier.resume = c.hot.Here()
}
