package jit

import (
	"math"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// kind is what the compiler knows of a value's type, and so how it is held.
type kind uint8

const (
	// A dynamic value is held as Go holds a lua.LValue: a pointer and a type tag.
	dynamic kind = iota
	// opaque is dynamic, and known to be a coroutine or a channel.
	opaque
	// These two are always constants.
	null
	boolean
	// A number is a float, an integer or both. It may be -0 until it is stored or divided by.
	number
	// These four are the pointer of a lua.LValue.
	str
	table
	function
	userdata
	// A text is a string's bytes and length, as in a column.
	text
	// A cell is a register that a closure has captured. It points to the upvalue.
	cell

	// The rest have no Lua value until they escape. A view or a record then keeps
	// its kind and gains a pointer; the others become a table and a userdata.
	view
	record
	newTable
	newComponentValue
)

// The parts of a value.
const (
	mainWord  = iota // a pointer, or a number's float
	extraWord        // a tag, a length, a number's integer, or a view's entity
	storeWord        // where a view's row is, or a record's fields
	rowWord
)

// class is the sort of register and slot that a word needs.
type class uint8

const (
	unused class = iota
	integers
	pointers
	floats
)

// A word is 64 bits at run time, in a machine register, a frame slot or both. 0 is neither.
type word struct {
	class    class
	register int8
	slot     int16
}

// A value is a Lua value as the compiler sees it. Registers that hold the same
// one share it, so what a guard shows of one holds for the others.
type value struct {
	kind kind
	// isEntity marks a number that the world is known to have issued.
	isEntity bool
	// isCounter marks the counter or limit of a for loop, if that is kept as an integer.
	isCounter bool
	// isPrepaid marks the limit of a loop that has polled for all its rounds.
	isPrepaid bool
	// bounds, if known, is the range of a number's integer. See integer.go.
	bounds interval
	// rows has the arrays of cells for which a number's last two words hold the address of its row.
	rows [2]unsafe.Pointer
	// isPinned marks a constant that must stay one where paths meet.
	isPinned bool
	// isOpen marks a cell whose variable is in the interpreter's registers.
	isOpen bool
	// isMarked marks a view whose row has been reported as changed.
	isMarked bool

	words    [4]word
	constant lua.LValue
	// subject is a function's prototype, a name's enum, or the component or schema of the last four kinds.
	subject  any
	contents *contents
	// sample is what it probably holds in the run that is being compiled: a
	// lua.LValue, a cell's upvalue, a sim.View or a *sim.Record.
	sample any
	// twin ties a value to its copy, only during cloneValues.
	twin *value
}

func kindOf(v lua.LValue) kind {
	switch v.(type) {
	case *lua.LNilType:
		return null
	case lua.LBool:
		return boolean
	case lua.LNumber:
		return number
	case lua.LString:
		return str
	case *lua.LTable:
		return table
	case *lua.LFunction:
		return function
	case *lua.LUserData:
		return userdata
	}
	return opaque
}

func constant(v lua.LValue) *value {
	made := &value{kind: kindOf(v), constant: v, sample: v}
	// -0 marks a subtraction as a negation, and would not survive as a variable.
	x, isNumber := v.(lua.LNumber)
	made.isPinned = isNumber && x == 0 && math.Signbit(float64(x))
	return made
}

func numberConstant(x float64) *value { return constant(lua.LNumber(x + 0)) }

// likely returns the constant or the sample, or nil.
func (v *value) likely() any {
	if v.constant != nil {
		return v.constant
	}
	return v.sample
}

func (v *value) has(part int) bool { return v.words[part].class != unused }

func (v *value) isString() bool { return v.kind == str || v.kind == text }
func (v *value) isTable() bool  { return v.kind == table || v.kind == newTable }

// isVirtual reports whether v has no Lua value yet.
func (v *value) isVirtual() bool { return v.kind >= view && !v.has(mainWord) }

// iface is how Go lays out an interface. The tag is the address of a method
// table, which the collector does not manage.
type iface struct {
	tag  uintptr
	data unsafe.Pointer
}

// The layout of interfaces, strings and slices is fixed by Go's ABI.
const (
	ifaceSize     = int64(unsafe.Sizeof(iface{}))
	ifaceData     = int64(unsafe.Offsetof(iface{}.data))
	lengthField   = 8
	capacityField = 16
)

func partsOf(v lua.LValue) iface { return *(*iface)(unsafe.Pointer(&v)) }

func fromParts(tag uintptr, data unsafe.Pointer) lua.LValue {
	return *(*lua.LValue)(unsafe.Pointer(&iface{tag, data}))
}

// tags has the type tag of each kind that has one.
var tags = func() (tags [newComponentValue + 1]uintptr) {
	for _, v := range []lua.LValue{lua.LNil, lua.LTrue, lua.LNumber(0), lua.LString(""), &lua.LTable{}, &lua.LFunction{}, &lua.LUserData{}} {
		tags[kindOf(v)] = partsOf(v).tag
	}
	tags[view], tags[record] = tags[userdata], tags[userdata]
	return tags
}()
