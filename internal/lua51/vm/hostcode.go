package vm

import (
	"reflect"
	"runtime"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// hostCode makes gopher-lua's own API safe for Go functions from other modules.
//
// The trouble is its PCall. That clears the flag by which errors leave upvalues
// alone, so that the next error would close those of every running function. It
// does not close those of the functions that it unwinds. And it knows only its
// own kind of panic.
type hostCode struct {
	wrap      func(lua.LGFunction) lua.LGFunction
	translate func(l *lua.LState, thrown any) *lua.ApiError
	ours      map[uintptr]bool // by the address of a Go function's code
}

// AdmitHostCode has each Go function from outside this module wrapped, when it is
// first called on main or on a later thread. Translate turns whatever was thrown
// into what gopher-lua's PCall should return. Calls cost a little more from then on.
func (loop *Loop) AdmitHostCode(main *lua.LState, wrap func(lua.LGFunction) lua.LGFunction, translate func(*lua.LState, any) *lua.ApiError) {
	if loop.host != nil {
		return
	}
	loop.host = &hostCode{wrap, translate, map[uintptr]bool{}}
	for _, opcode := range []int{lua.OP_CALL, lua.OP_TAILCALL} {
		call := loop.handlers[opcode]
		loop.handlers[opcode] = func(l *lua.LState, instruction uint32, base *Frame) int {
			loop.admitCallee(l, instruction)
			return call(l, instruction, base)
		}
	}
	threadOf(main).mainLoop = loop.runWithHostCode
}

func (loop *Loop) admitCallee(l *lua.LState, instruction uint32) {
	callee := threadOf(l).operand(FieldA.Get(instruction))
	if callee.Type() != lua.LTFunction {
		callee = l.GetMetaField(callee, "__call")
	}
	if function, ok := callee.(*lua.LFunction); ok {
		loop.Admit(function)
	}
}

// Admit must come before any call of a function that does not go through the loop's handlers.
func (loop *Loop) Admit(function *lua.LFunction) {
	if host := loop.host; host != nil && function.IsG && !host.isOurs(function.GFunction) {
		function.GFunction = shielded(host.wrap(function.GFunction))
	}
}

// The packages whose Go functions need no wrapping start with one of these.
var (
	ownPackages, _, _ = strings.Cut(reflect.TypeFor[Frame]().PkgPath(), "lua51")
	gopherLua         = reflect.TypeFor[lua.LState]().PkgPath() + "."
)

func (h *hostCode) isOurs(function lua.LGFunction) bool {
	code := reflect.ValueOf(function).Pointer()
	ours, known := h.ours[code]
	if !known {
		name := runtime.FuncForPC(code).Name()
		ours = strings.HasPrefix(name, ownPackages) || strings.HasPrefix(name, gopherLua)
		h.ours[code] = ours
	}
	return ours
}

// shielded hides the callers' open upvalues from function, so that it cannot close them.
func shielded(function lua.LGFunction) lua.LGFunction {
	return func(l *lua.LState) int {
		t := threadOf(l)
		open := t.uvcache
		t.uvcache = nil
		defer func() { t.uvcache, t.hasErrorFunc = open, true }()
		return function(l)
	}
}

// runWithHostCode is run for a call that gopher-lua's PCall may be waiting for.
func (loop *Loop) runWithHostCode(l *lua.LState, base *Frame) {
	t := threadOf(l)
	t.hasErrorFunc = true
	loop.Admit(t.currentFrame.Fn)
	if base == nil || base.Parent != nil && !base.Parent.Fn.IsG {
		loop.run(l, base)
		return
	}
	// PCall shows itself by the function that it puts in Panic.
	protected, first, returned := reflect.ValueOf(t.Panic).Pointer() != reflect.ValueOf(throw).Pointer(), base.Base, false
	outer := t.Panic
	t.Panic = throw
	defer func() {
		if t.Panic = outer; returned {
			return
		}
		t.closeUpvalues(first)
		if protected {
			panic(loop.host.translate(l, recover()))
		}
	}()
	loop.run(l, base)
	returned = true
}
