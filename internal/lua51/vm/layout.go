// Package vm reaches the few parts of gopher-lua's virtual machine that its
// API hides: the dispatch loop, call frames, open upvalues and table storage.
//
// It is the only package that knows the private layout. Each struct here
// mirrors one of gopher-lua's, and Check refuses to load a script if a field's
// name, offset or size differs, which is why the casts hold.
package vm

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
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
	stack        frameStack
	alloc        unsafe.Pointer
	currentFrame *Frame
	wrapped      bool
	uvcache      *upvalue
	hasErrorFunc bool
	mainLoop     func(*lua.LState, *Frame)
}

type global struct {
	_          [4]unsafe.Pointer
	builtinMts map[int]lua.LValue
}

type registers struct {
	array []lua.LValue
	top   int
}

type upvalue struct {
	next   *upvalue
	reg    *registers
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

// The casts hold because Check has compared the layouts.
func threadOf(l *lua.LState) *thread { return (*thread)(unsafe.Pointer(l)) }
func tableOf(t *lua.LTable) *table   { return (*table)(unsafe.Pointer(t)) }

// Check reports whether the gopher-lua in this program is one that the package
// can work with. Nothing else here may be used if it is not.
var Check = sync.OnceValue(func() error {
	state := reflect.TypeFor[lua.LState]()
	for _, pair := range []struct {
		name             string
		mirror, original reflect.Type
	}{
		{"LState", reflect.TypeFor[thread](), state},
		{"callFrame", reflect.TypeFor[Frame](), pointee(fieldType(state, "currentFrame"))},
		{"registry", reflect.TypeFor[registers](), pointee(fieldType(state, "reg"))},
		{"Global", reflect.TypeFor[global](), reflect.TypeFor[lua.Global]()},
		{"Upvalue", reflect.TypeFor[upvalue](), reflect.TypeFor[lua.Upvalue]()},
		{"LTable", reflect.TypeFor[table](), reflect.TypeFor[lua.LTable]()},
	} {
		if !mirrors(pair.mirror, pair.original) {
			return unsupported(pair.name)
		}
	}
	if !sameMethods(reflect.TypeFor[frameStack](), fieldType(state, "stack")) {
		return unsupported("callFrameStack")
	}
	if !isJumpTable(handlers[:]) {
		return unsupported("jumpTable")
	}
	return nil
})

func unsupported(name string) error {
	return fmt.Errorf("this program was built with a version of gopher-lua whose %s has changed; "+
		"build it with the version in the go.mod of github.com/ncsrun/ncs", name)
}

// isJumpTable reports whether every entry is a function of gopher-lua's. If
// the linked variable has been renamed there, the linker leaves ours empty.
func isJumpTable(table []handler) bool {
	prefix := reflect.TypeFor[lua.LState]().PkgPath() + "."
	return !slices.ContainsFunc(table, func(h handler) bool {
		return !strings.HasPrefix(runtime.FuncForPC(reflect.ValueOf(h).Pointer()).Name(), prefix)
	})
}

// pointee is nil unless t is a pointer.
func pointee(t reflect.Type) reflect.Type {
	if t == nil || t.Kind() != reflect.Pointer {
		return nil
	}
	return t.Elem()
}

func fieldType(t reflect.Type, name string) reflect.Type {
	field, _ := t.FieldByName(name)
	return field.Type
}

// mirrors reports whether original has every field of mirror in the same place.
func mirrors(mirror, original reflect.Type) bool {
	if original == nil || original.Kind() != reflect.Struct {
		return false
	}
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

// sameMethods reports whether two interfaces have their methods in the same places.
func sameMethods(mirror, original reflect.Type) bool {
	same := original.Kind() == reflect.Interface && original.NumMethod() == mirror.NumMethod()
	for i := 0; same && i < mirror.NumMethod(); i++ {
		want, got := mirror.Method(i), original.Method(i)
		same = want.Name == got.Name && want.Type.NumIn() == got.Type.NumIn() && want.Type.NumOut() == got.Type.NumOut()
	}
	return same
}
