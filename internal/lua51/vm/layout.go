// Package vm reaches the few parts of gopher-lua's virtual machine that its
// API hides: the dispatch loop, call frames, open upvalues and table storage.
//
// It is the only package that knows the private layout. Each struct here
// mirrors one of gopher-lua's, and the program refuses to start if a field's
// name, offset or size differs, which is why the casts hold.
package vm

import (
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Frame is one running call. It is valid until that call returns.
type Frame struct {
	Idx        int
	Fn         *lua.LFunction
	Parent     *Frame
	Pc         int // the next instruction
	Base       int
	LocalBase  int
	ReturnBase int
	NArgs      int
	NRet       int // results the caller wants, or lua.MultRet
	TailCall   int // calls that this frame has replaced
}

type thread struct {
	G            *lua.Global
	Parent       *lua.LState
	Env          *lua.LTable
	Panic        func(*lua.LState)
	Dead         bool
	Options      lua.Options
	stop         int32
	reg          *registers
	stack        [2]unsafe.Pointer
	alloc        unsafe.Pointer
	currentFrame *Frame
	wrapped      bool
	uvcache      *upvalue
	hasErrorFunc bool
	mainLoop     func(*lua.LState, *Frame)
}

type registers struct {
	array []lua.LValue
	top   int
}

type upvalue struct {
	next   *upvalue
	_      *registers
	index  int
	value  lua.LValue
	closed bool
}

type table struct {
	Metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	keys      []lua.LValue
	k2i       map[lua.LValue]int
}

// The casts hold because init has compared the layouts.
func threadOf(l *lua.LState) *thread { return (*thread)(unsafe.Pointer(l)) }
func tableOf(t *lua.LTable) *table   { return (*table)(unsafe.Pointer(t)) }

// stackField is the type of the interface that holds a thread's frames.
var stackField = fieldType(reflect.TypeFor[lua.LState](), "stack")

func init() {
	state := reflect.TypeFor[lua.LState]()
	for mirror, original := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[thread]():    state,
		reflect.TypeFor[Frame]():     fieldType(state, "currentFrame").Elem(),
		reflect.TypeFor[registers](): fieldType(state, "reg").Elem(),
		reflect.TypeFor[upvalue]():   reflect.TypeFor[lua.Upvalue](),
		reflect.TypeFor[table]():     reflect.TypeFor[lua.LTable](),
	} {
		if !mirrors(mirror, original) {
			panic("this version of gopher-lua is not supported: " + original.String() + " has changed")
		}
	}
}

func fieldType(t reflect.Type, name string) reflect.Type {
	field, _ := t.FieldByName(name)
	return field.Type
}

// mirrors reports whether original has every field of mirror in the same place.
func mirrors(mirror, original reflect.Type) bool {
	for want := range mirror.Fields() {
		got, ok := original.FieldByName(want.Name)
		if want.Name == "_" {
			continue
		}
		if !ok || got.Offset != want.Offset || got.Type.Size() != want.Type.Size() {
			return false
		}
	}
	return true
}
