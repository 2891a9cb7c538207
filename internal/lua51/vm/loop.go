package vm

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname

	lua "github.com/yuin/gopher-lua"
)

// handler executes one instruction, and returns 1 when the base frame is done.
type handler = func(l *lua.LState, instruction uint32, base *Frame) int

// handlers is gopher-lua's own table, which is only read. Its element type
// differs from handler only in naming the struct that Frame mirrors.
//
//go:linkname handlers github.com/yuin/gopher-lua.jumpTable
var handlers [lua.OP_NOP + 1]handler

// constantOperand marks an operand that names a constant, not a register.
const constantOperand = 1 << 8

// Limits is how a loop obeys a state's limits. Both methods panic to stop the script.
type Limits interface {
	Poll()
	Reserve(bytes float64)
}

// Loop is gopher-lua's dispatch loop with a check added: one atomic load for each
// instruction, where a context would cost a select. It also mends tables, # and ^.
type Loop struct {
	Clock Clock
	// Epoch grows whenever code other than an accelerator's may have assigned to something.
	Epoch uint64
	// Sampling is set while a profiler wants to hear of every line.
	Sampling bool

	accelerator Accelerator
	handlers    [1 << 6]handler // one for each opcode, so indexing needs no check
	alert       *atomic.Bool
	limits      Limits
	stock       func(*lua.LState, *Frame)

	fields  Fields
	guarded *lua.LTable
	check   func(key lua.LValue)
	host    *hostCode // nil until AdmitHostCode
}

// NewLoop returns a loop that calls limits.Poll whenever alert is set.
func NewLoop(alert *atomic.Bool, limits Limits) *Loop {
	loop := &Loop{alert: alert, limits: limits}
	copy(loop.handlers[:], handlers[:])
	loop.useTables()
	loop.handlers[lua.OP_LEN], loop.handlers[lua.OP_POW] = length, power
	return loop
}

// GuardStores calls check, which may raise an error, before each assignment to one table.
func (loop *Loop) GuardStores(table *lua.LTable, check func(key lua.LValue)) {
	loop.guarded, loop.check = table, check
}

// Prepare makes a new thread run on the loop. It also makes errors leave the
// thread's frames and upvalues alone, so that whoever recovers can inspect them
// and then call Unwind.
func (loop *Loop) Prepare(l *lua.LState) {
	t := threadOf(l)
	loop.stock, t.mainLoop = t.mainLoop, loop.run
	t.hasErrorFunc, t.Panic = true, throw
	if loop.host != nil {
		t.mainLoop = loop.runWithHostCode
	}
}

func throw(l *lua.LState) { panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: l.Get(-1)}) }

func (loop *Loop) run(l *lua.LState, base *Frame) {
	frame := Current(l)
	if !frame.Fn.IsG || frame.Parent == nil || frame.Parent.Operation() != lua.OP_TFORLOOP {
		loop.Epoch++
	}
	if frame.Fn.IsG {
		loop.stock(l, base)
	} else {
		loop.call(l, base)
	}
}

// Interpret goes on from the current frame until base has returned.
func (loop *Loop) Interpret(l *lua.LState, base *Frame) {
	t, alert, was := threadOf(l), loop.alert, loop.Clock.Switch(true)
	defer func() {
		loop.Clock.Switch(was)
		loop.Epoch++
	}()
	for {
		frame := t.currentFrame
		instruction := frame.Fn.Proto.Code[frame.Pc]
		frame.Pc++
		if alert.Load() {
			loop.limits.Poll()
		}
		if loop.handlers[instruction>>26](l, instruction, base) == 1 {
			return
		}
	}
}

func (t *thread) operand(operand int) lua.LValue {
	if operand >= constantOperand {
		return t.currentFrame.Fn.Proto.Constants[operand-constantOperand]
	}
	return t.reg.array[t.currentFrame.LocalBase+operand]
}
