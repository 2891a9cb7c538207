package sim

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// SameCode reports whether two functions, of any Lua states, have the same body.
// What they call or capture may differ.
func SameCode(a, b *lua.LFunction) bool { return sameProto(a.Proto, b.Proto) }

func sameProto(a, b *lua.FunctionProto) bool {
	if a == nil || b == nil {
		return a == b
	}
	// Constants that are not literals are the helpers of one Lua state.
	sameConstant := func(x, y lua.LValue) bool {
		return x == y || x.Type() == y.Type() && x.Type() != lua.LTNumber && x.Type() != lua.LTString
	}
	return slices.Equal(a.Code, b.Code) && slices.EqualFunc(a.Constants, b.Constants, sameConstant) &&
		slices.EqualFunc(a.FunctionPrototypes, b.FunctionPrototypes, sameProto)
}
