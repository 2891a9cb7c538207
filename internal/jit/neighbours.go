package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/sim"
)

func init() { register(map[string]intrinsic{"space.near": single((*compiler).near)}) }

// near has Go list the neighbours. A for loop's function is hidden from the script, so it can be reused.
func (c *compiler) near(args []*value) *value {
	arguments(args, 4, 4)
	space, world, now := object[*sim.Space](c, args[0]), c.world, c.current()
	c.numbers(args[1:]...)
	in := now.instruction()
	loop := &now.code[now.skipJumps(in.next)]
	isHidden, cursor := loop.op == lua.OP_TFORLOOP && loop.a == in.a && in.op == lua.OP_CALL, c.newResult(function, nil)
	c.callGo(func(f *frame, args []*value) bool {
		f.setPointer(args[0], unsafe.Pointer(space.Near(world, f.number(args[1]), f.number(args[2]), f.number(args[3]), isHidden)))
		return true
	}, cursor, args[1], args[2], args[3])
	return cursor
}

// nextNeighbour is a round of a loop over neighbours, in a pass, where none can
// leave the space. It reports whether the iterator is such a loop's.
func (c *compiler) nextNeighbour(iterator *value) bool {
	const bets = 8
	if proto, _ := subjectOf(iterator).(*lua.FunctionProto); proto != nil {
		return false
	}
	d, _ := c.driver.(passDriver)
	sample := sim.CursorOf(sampleOf[*lua.LFunction](iterator))
	if !d.isPass || sample == nil || !sample.HasOffsets || c.misses >= bets || !sample.HasPlainViews() {
		return false
	}
	var layout sim.Neighbours
	mark := c.fetch(backend.Scratch0, c.member(iterator, int64(unsafe.Offsetof(sample.Upvalues))))
	c.expect(true, backend.Equal, mark, c.addressOf(unsafe.Pointer(unsafe.SliceData(sample.Upvalues))))
	query := c.fetch(backend.Scratch0, c.member(iterator, int64(unsafe.Offsetof(sample.Query))))
	c.bet(c.asm.BranchConstant(backend.NotEqual, query, c.addressOf(unsafe.Pointer(sample.Query))))

	// Only neighbours have a space's query.
	const taken, column = backend.Scratch0, backend.Scratch1
	list := c.pointer(iterator)
	in := func(offset uintptr) backend.Address { return field(list, int64(offset)) }
	c.fetch(taken, in(unsafe.Offsetof(layout.Taken)))
	more := c.asm.Branch(backend.Less, taken, c.fetch(column, in(unsafe.Offsetof(layout.Entities)+lengthField)))
	c.asm.Constant(column, 1)
	c.asm.Store(backend.Bits8, in(unsafe.Offsetof(layout.Ended)), column)
	c.fork((*state).advance, c.asm.Jump())
	c.bind(more)
	e := &value{kind: number, isEntity: true}
	c.fetch(c.define(e, extraWord, integers), element(c.fetch(column, in(unsafe.Offsetof(layout.Entities))), taken, 3))
	results := []*value{e}
	for _, offsets := range []uintptr{unsafe.Offsetof(layout.Hits.DX), unsafe.Offsetof(layout.Hits.DY)} {
		offset, register := c.newNumber(nil)
		c.asm.LoadFloat(backend.Bits64, register, element(c.fetch(column, in(unsafe.Offsetof(layout.Hits)+offsets)), taken, 3))
		results = append(results, offset)
	}
	c.asm.OpConstant(backend.Add, taken, taken, 1)
	c.asm.Store(backend.Bits64, in(unsafe.Offsetof(layout.Taken)), taken)
	for _, parameter := range sample.Views() {
		c.unpin()
		results = append(results, c.newView(parameter.Component, e))
	}
	c.iterate(results...)
	c.pause()
	return true
}
