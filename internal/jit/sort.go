package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/stdlib"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// orderDriver makes one call of table.sort's order function, and leaves the answer in stop.
type orderDriver struct{}

func (orderDriver) begin(c *compiler) {
	first := unsafe.Offsetof(frame{}.operands)
	c.startCall([]*value{c.loadValue(inFrame(first), c.operands[0]), c.loadValue(inFrame(first+uintptr(ifaceSize)), c.operands[1])})
}

func (orderDriver) end(c *compiler, results []*value) {
	var answer uint64
	if c.isTrue(nth(results, 0)) {
		answer = 1
	}
	c.asm.Constant(backend.Scratch0, answer)
	c.asm.Store(backend.Bits64, inVisits(unsafe.Offsetof(visits{}.stop)), backend.Scratch0)
	c.finish()
}

// Sort implements vm.Accelerator. One frame serves all the comparisons.
func (e *Engine) Sort(l *lua.LState, items []lua.LValue, order *lua.LFunction) bool {
	if !e.canDrive(order) || !hasRoom(l) || e.nesting > maxNesting {
		return false
	}
	p := e.profileOf(order.Proto)
	en := p.entryFor(entryKey{driver: orderDriver{}})
	if p.heat += len(items); p.heat < HotAfter || en == nil {
		return false
	}
	var memory frame
	f := onStack(&memory)
	defer e.end(e.begin(f, l, vm.Top(l)))
	f.callee = order
	var u *unit
	e.loop.Epoch++ // the interpreter may have assigned to something since it last made an offer
	stdlib.MergeSort(items, func(x, y lua.LValue) bool {
		f.operands[0], f.operands[1] = x, y
		if u == nil || !u.isValid() {
			u = e.unitOf(p, en)
		}
		if u != nil {
			ended := u.run(f)
			if vm.SetTop(l, f.origin); ended.ends {
				return f.stop != 0
			} else if len(ended.state.calls) > 0 {
				return lua.LVAsBool(f.result)
			}
		}
		return lua.LVAsBool(argument.Apply(l, order, x, y))
	}, e.lua)
	return true
}
