package vm

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Accelerator runs hot Lua code in the interpreter's stead.
type Accelerator interface {
	// Enter is offered the current frame at the start of its function and of each
	// round of a loop. It may run any distance, and leaves the thread ready for
	// the next instruction, perhaps in a further frame.
	Enter(l *lua.LState)
	// Sort is offered the work of table.sort, and reports whether it has done it.
	Sort(l *lua.LState, items []lua.LValue, order *lua.LFunction) bool
}

// Accelerate offers every function and loop to accelerator from now on.
func (loop *Loop) Accelerate(accelerator Accelerator) {
	loop.accelerator = accelerator
	for _, opcode := range []int{lua.OP_CALL, lua.OP_TAILCALL} {
		call := loop.handlers[opcode]
		loop.handlers[opcode] = func(l *lua.LState, instruction uint32, base *Frame) int {
			done := call(l, instruction, base)
			if done == 0 && Current(l).Pc == 0 {
				loop.offer(l)
			}
			return done
		}
	}
	for _, opcode := range []int{lua.OP_JMP, lua.OP_FORLOOP, lua.OP_TFORLOOP} {
		jump := loop.handlers[opcode]
		loop.handlers[opcode] = func(l *lua.LState, instruction uint32, base *Frame) int {
			frame := Current(l)
			next := frame.Pc
			if jump(l, instruction, base); frame.Pc < next {
				loop.offer(l)
			}
			return 0
		}
	}
}

func (loop *Loop) offer(l *lua.LState) {
	loop.Epoch++
	loop.accelerator.Enter(l)
}

// call runs a function that has just got its frame, until it returns. One that
// is compiled throughout never starts the clock.
func (loop *Loop) call(l *lua.LState, base *Frame) {
	if frame := Current(l); loop.accelerator != nil && frame == base && frame.Pc == 0 {
		loop.accelerator.Enter(l)
		if instruction := frame.Fn.Proto.Code[frame.Pc]; Current(l) == base && Opcode(instruction) == lua.OP_RETURN {
			frame.Pc++
			handlers[lua.OP_RETURN](l, instruction, base)
			return
		}
	}
	loop.Interpret(l, base)
}

// Step executes an instruction in the current frame, whose Pc is past it, and
// with it any function that it calls.
func (loop *Loop) Step(l *lua.LState, instruction uint32) {
	frame, opcode := Current(l), Opcode(instruction)
	if opcode != lua.OP_CALL && opcode != lua.OP_TFORLOOP {
		loop.handlers[opcode](l, instruction, nil)
		return
	}
	if loop.host != nil && opcode == lua.OP_CALL {
		loop.admitCallee(l, instruction)
	}
	if handlers[opcode](l, instruction, nil); Current(l) != frame {
		loop.call(l, Current(l))
	}
}

// Guarded returns the table given to GuardStores.
func (loop *Loop) Guarded() *lua.LTable { return loop.guarded }

// Alerted reports whether running code must call its limits' Poll.
func (loop *Loop) Alerted() bool { return loop.alert.Load() }

// AlertFlag returns the address of the 32 bits that are not 0 while Alerted.
func (loop *Loop) AlertFlag() unsafe.Pointer { return unsafe.Pointer(loop.alert) }

// HasHostCode reports whether a Go function may be a host's, which can do anything.
func (loop *Loop) HasHostCode() bool { return loop.host != nil }

// StringMetatable returns the metatable of strings, even if it is protected.
func StringMetatable(l *lua.LState) lua.LValue {
	// The cast holds because Check has compared the layouts.
	if metatable := (*global)(unsafe.Pointer(l.G)).builtinMts[int(lua.LTString)]; metatable != nil {
		return metatable
	}
	return lua.LNil
}
