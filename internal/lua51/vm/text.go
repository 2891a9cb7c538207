package vm

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/number"
)

// shortStrings is the empty string and then each single byte, boxed.
var shortStrings = func() (values [257]lua.LValue) {
	values[0] = lua.LString("")
	for c := range 256 {
		values[c+1] = lua.LString([]byte{byte(c)})
	}
	return values
}()

// String boxes text, without allocating when it has at most one byte.
func String(text string) lua.LValue {
	switch len(text) {
	case 0:
		return shortStrings[0]
	case 1:
		return shortStrings[1+int(text[0])]
	}
	return lua.LString(text)
}

// NewString copies bytes. A short string takes one allocation, box and all.
func NewString(bytes []byte) lua.LValue {
	switch length := len(bytes); {
	case length == 0:
		return shortStrings[0]
	case length == 1:
		return shortStrings[1+int(bytes[0])]
	case length <= 16:
		made := &withBytes[[16]byte]{}
		return box(&made.text, made.bytes[:], bytes)
	case length <= 48:
		made := &withBytes[[48]byte]{}
		return box(&made.text, made.bytes[:], bytes)
	}
	return lua.LString(bytes)
}

type withBytes[Array any] struct {
	text  string
	bytes Array
}

func box(text *string, room, bytes []byte) lua.LValue {
	// Nothing writes to room again. An interface is a type and a pointer to its value.
	*text = unsafe.String(&room[0], copy(room, bytes))
	boxed := shortStrings[0]
	(*[2]unsafe.Pointer)(unsafe.Pointer(&boxed))[1] = unsafe.Pointer(text)
	return boxed
}

// Concat joins strings and numbers into a short string, which needs no memory
// check. For anything else it returns Go's nil.
func Concat(pieces []lua.LValue) lua.LValue {
	const longest, longestNumber = 256, 24
	var room [longest + longestNumber]byte
	joined := room[:0]
	for _, piece := range pieces {
		if text, ok := piece.(lua.LString); ok && len(joined)+len(text) <= longest {
			joined = append(joined, text...)
		} else if x, ok := piece.(lua.LNumber); ok && len(joined) <= longest {
			joined = number.Append(joined, float64(x))
		} else {
			return nil
		}
	}
	return NewString(joined)
}
