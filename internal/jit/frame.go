package jit

import (
	"math"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

const (
	// firstSlot leaves room for the saved machine registers.
	firstSlot = 2 * backend.MaxRegisters
	slotCount = 128
	// roundsPerPoll is how many loop rounds pass before Go gets a turn.
	roundsPerPoll = 512
)

// A frame is the memory of one run of generated code.
//
// It lives on the goroutine's stack. The collector scans a stack in one go, while
// its goroutine is in Go code, so generated code may store pointers here without
// a write barrier. A stack can move, so no pointer to a frame may be kept on the heap.
type frame struct {
	// words starts with backend.Saved.
	words [slotCount]uint64
	// pointers starts with a copy of each machine register that holds one.
	pointers [slotCount]unsafe.Pointer
	rounds   int64
	// tailCalls counts the calls that each one in progress has replaced, if they are many.
	tailCalls [maxInlining]int
	// tailCallsBefore is what the interpreter had counted for the frame that the run took over.
	tailCallsBefore int
	visits
	linkage

	*Engine
	thread *lua.LState
	// base is the interpreter's frame at the start: the outermost call's own, or
	// that of its caller if a driver makes that call. Origin is where it has state.registers.
	base   *vm.Frame
	origin int
	// operands are the arguments of an order function, and result is what a driver's call gave.
	operands [2]lua.LValue
	result   lua.LValue
}

// onStack hides f from escape analysis, which would move it to the heap because
// helpers are called through variables. No helper keeps it. Inlined, the result
// might be spilled as an integer, and be missed when the stack moves.
//
//go:noinline
//go:nosplit
//go:nocheckptr
func onStack(f *frame) *frame {
	hidden := uintptr(unsafe.Pointer(f))
	return *(**frame)(unsafe.Pointer(&hidden))
}

func inFrame(offset uintptr) backend.Address { return field(backend.Frame, int64(offset)) }

func slotAddress(class class, slot int16) backend.Address {
	if class == pointers {
		return inFrame(unsafe.Offsetof(frame{}.pointers) + 8*uintptr(slot))
	}
	return inFrame(8 * uintptr(slot))
}

// index is where Go finds a word, in frame.pointers or frame.words.
func (w word) index() int16 {
	switch {
	case w.slot != 0:
		return w.slot
	case w.class == floats:
		return backend.MaxRegisters + int16(w.register)
	}
	return int16(w.register)
}

func (f *frame) integer(v *value) int64 { return int64(f.words[v.words[extraWord].index()]) }

func (f *frame) pointer(v *value) unsafe.Pointer {
	if v.constant != nil {
		return partsOf(v.constant).data
	}
	if v.kind == str && !v.has(mainWord) {
		return unsafe.Pointer(&namesOf(v)[f.integer(v)])
	}
	return f.pointers[v.words[mainWord].index()]
}

// The casts in these hold because the caller knows the value's kind.
func (f *frame) table(v *value) *lua.LTable    { return (*lua.LTable)(f.pointer(v)) }
func (f *frame) upvalue(v *value) *lua.Upvalue { return (*lua.Upvalue)(f.pointer(v)) }

func (f *frame) text(v *value) string {
	if v.kind == text {
		return unsafe.String((*byte)(f.pointer(v)), f.integer(v))
	}
	return *(*string)(f.pointer(v))
}

// number never returns -0.
func (f *frame) number(v *value) float64 {
	switch {
	case v.constant != nil:
		return float64(v.constant.(lua.LNumber))
	case v.has(mainWord):
		return math.Float64frombits(f.words[v.words[mainWord].index()]) + 0
	}
	return float64(f.integer(v))
}

// read returns the Lua value of anything that is not virtual.
func (f *frame) read(v *value) lua.LValue {
	switch {
	case v.constant != nil:
		return v.constant
	case v.kind <= opaque:
		return fromParts(uintptr(f.integer(v)), f.pointer(v))
	case v.kind == number:
		return f.box(f.number(v))
	case v.kind == text:
		return lua.LString(f.text(v))
	}
	return fromParts(tags[v.kind], f.pointer(v))
}

// These set the result of a helper. A pointer must have a slot, for the collector's sake.
func (f *frame) setInteger(v *value, x int64) { f.words[v.words[extraWord].index()] = uint64(x) }
func (f *frame) setNumber(v *value, x float64) {
	f.words[v.words[mainWord].index()] = math.Float64bits(x)
}
func (f *frame) setPointer(v *value, p unsafe.Pointer) { f.pointers[v.words[mainWord].slot] = p }

func (f *frame) setDynamic(v *value, x lua.LValue) {
	if x == nil { // a register that the interpreter has cleared
		x = lua.LNil
	}
	parts := partsOf(x)
	f.setInteger(v, int64(parts.tag))
	f.setPointer(v, parts.data)
}

func (f *frame) setBoolean(v *value, b bool) {
	if f.setInteger(v, 0); b {
		f.setInteger(v, 1)
	}
}

// sample returns what the compiler may look at in place of v.
func (f *frame) sample(v *value) any {
	switch v.kind {
	case cell:
		return f.upvalue(v)
	case view:
		return f.view(v)
	case record:
		return f.record(v)
	case newTable, newComponentValue:
		return nil
	}
	return f.read(v)
}
