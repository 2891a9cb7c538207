package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// running returns the innermost call's function, as a constant unless it has
// turned out to be made anew each time.
func (c *compiler) running() *value {
	v := c.at(c.current().base)
	if v.constant == nil && c.isLasting(sampleOf[*lua.LFunction](v)) {
		c.identify(v, maxRetries)
	}
	return v
}

func (c *compiler) environment() *value {
	v := c.at(c.current().base)
	if known, ok := c.running().constant.(*lua.LFunction); ok {
		if assumed := c.assume(place{unsafe.Pointer(known), "environment", property}, func() lua.LValue { return known.Env }); assumed != nil {
			return assumed
		}
	}
	from := c.member(v, int64(unsafe.Offsetof(lua.LFunction{}.Env)))
	environment := &value{kind: table, sample: sampleOf[*lua.LFunction](v).Env}
	c.asm.Load(backend.Bits64, c.define(environment, mainWord, pointers), from)
	c.identify(environment, 3)
	return environment
}

// findUpvalue returns one of the running function's upvalues as a cell, and
// whether it is always the sample. Closures of one file share most of theirs.
func (c *compiler) findUpvalue(index int) (v *value, isKnown bool) {
	owner := c.running()
	sample := sampleOf[*lua.LFunction](owner).Upvalues[index]
	v = &value{kind: cell, sample: sample}
	if owner.constant != nil {
		return v, true
	}
	list := c.fetch(backend.Scratch0, c.member(owner, int64(unsafe.Offsetof(lua.LFunction{}.Upvalues))))
	c.asm.Load(backend.Bits64, c.define(v, mainWord, pointers), field(list, 8*int64(index)))
	if !isOnly(&c.profileOf(c.current().proto).upvalues[index], sample) {
		return v, false
	}
	c.bet(c.asm.BranchConstant(backend.NotEqual, c.pointer(v), c.addressOf(unsafe.Pointer(sample))))
	return v, true
}

// locateUpvalue guards whether an upvalue is open. Even a closed one may be opened
// again, if generated code made it and then leaves.
func (c *compiler) locateUpvalue(v *value) *value {
	sample := sampleOf[*lua.Upvalue](v)
	if !v.has(mainWord) {
		c.asm.Constant(c.define(v, mainWord, pointers), uint64(c.addressOf(unsafe.Pointer(sample))))
	}
	c.asm.Load(backend.Bits8, backend.Scratch0, c.member(v, vm.UpvalueClosed))
	v.isOpen = c.expect(!sample.IsClosed(), backend.Equal, backend.Scratch0, 0)
	return v
}

func (c *compiler) getUpvalue(index int) *value {
	v, isKnown := c.findUpvalue(index)
	if upvalue := sampleOf[*lua.Upvalue](v); isKnown {
		name := c.current().proto.DbgUpvalues[index]
		if assumed := c.assume(place{unsafe.Pointer(upvalue), name, upvalueVariable}, upvalue.Value); assumed != nil {
			return assumed
		}
	}
	return c.loadCell(c.locateUpvalue(v))
}

func (c *compiler) setUpvalue(index int, stored *value) {
	v, _ := c.findUpvalue(index)
	c.storeCell(c.locateUpvalue(v), c.current().proto.DbgUpvalues[index:index+1], stored)
}

// variableOf returns where a cell's value is, in scratch registers.
func (c *compiler) variableOf(v *value) backend.Address {
	if !v.isOpen {
		return c.member(v, vm.UpvalueValue)
	}
	registers := c.fetch(backend.Scratch0, c.member(v, vm.UpvalueRegisters))
	return c.itemAddress(c.fetch(registers, field(registers, vm.RegistersArray)), c.fetch(backend.Scratch1, c.member(v, vm.UpvalueIndex)))
}

func (c *compiler) loadCell(v *value) *value {
	var sample lua.LValue
	if upvalue, ok := v.sample.(*lua.Upvalue); ok {
		sample = upvalue.Value()
	}
	return c.loadValue(c.variableOf(v), sample)
}

// storeCell assigns to a variable that closures know by one of some names.
func (c *compiler) storeCell(v *value, names []string, stored *value) {
	for _, name := range names {
		c.willAssign(place{name: name, sort: upvalueVariable})
	}
	c.storeValue(c.variableOf(v), stored)
}

// closure gives each register that it captures a closed upvalue at once, since
// the interpreter's registers do not hold the variable.
func (c *compiler) closure(in *instruction) {
	now := c.current()
	proto, captures := now.proto.FunctionPrototypes[in.bx()], now.captures(now.pc)
	made := c.newResult(function, nil)
	made.subject = proto
	c.profileOf(proto).closure.isOneOfMany = true
	args := []*value{made, c.at(now.base)}
	for _, capture := range captures {
		if vm.Opcode(capture) != lua.OP_GETUPVAL {
			args = append(args, c.capture(now.locals+vm.FieldB.Get(capture)))
		}
	}
	c.callGo(func(f *frame, args []*value) bool {
		outer, cells := f.function(args[1]), args[2:]
		closure := newClosure(len(captures))
		closure.Env, closure.Proto = outer.Env, proto
		for i, capture := range captures {
			if vm.Opcode(capture) == lua.OP_GETUPVAL {
				closure.Upvalues[i] = outer.Upvalues[vm.FieldB.Get(capture)]
			} else {
				closure.Upvalues[i], cells = f.upvalue(cells[0]), cells[1:]
			}
		}
		f.setPointer(args[0], unsafe.Pointer(closure))
		return true
	}, args...)
	c.yield(made)
}

// newClosure makes one allocation do for a function with few upvalues.
func newClosure(upvalues int) *lua.LFunction {
	const few = 3
	if upvalues > few {
		return &lua.LFunction{Upvalues: make([]*lua.Upvalue, upvalues)}
	}
	made := &struct {
		lua.LFunction
		upvalues [few]*lua.Upvalue
	}{}
	made.Upvalues = made.upvalues[:upvalues]
	return &made.LFunction
}

func (c *compiler) capture(index int) *value {
	v := c.at(index)
	if v.kind == cell {
		return v
	}
	c.escape(v)
	made := c.newResult(cell, nil)
	c.callGo(func(f *frame, args []*value) bool {
		f.setPointer(args[0], unsafe.Pointer(vm.NewUpvalue(f.read(args[1]))))
		return true
	}, made, v)
	c.put(index, made)
	return made
}

// closeFrom parts the registers from first up from their upvalues.
func (c *compiler) closeFrom(first int) {
	now, anyOpen := c.current(), false
	first += now.locals
	after := now.liveAt(now.instruction().next)
	for index := first; index < len(c.registers); index++ {
		if v := c.at(index); v.kind == cell {
			anyOpen, c.registers[index] = anyOpen || v.isOpen, nil
			if c.unpin(); after.has(index - now.locals) {
				c.registers[index] = c.loadCell(v)
			}
		}
	}
	if anyOpen {
		c.callGo(func(f *frame, _ []*value) bool {
			vm.CloseUpvalues(f.thread, f.origin+first)
			return true
		})
	}
}
