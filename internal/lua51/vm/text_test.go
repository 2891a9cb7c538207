package vm

import (
	"runtime"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestJoinedStringsAreOrdinaryValues(t *testing.T) {
	for length := range 300 {
		text := strings.Repeat("ab\xff", 100)[:length]
		copied, joined := NewString([]byte(text)), Concat([]lua.LValue{lua.LString(text), lua.LNumber(-1.2345678901234e-300)})
		if length%50 == 0 {
			runtime.GC()
		}
		if copied != lua.LString(text) || (joined == nil) != (length > 256) || joined != nil && joined != lua.LString(text+"-1.2345678901234e-300") {
			t.Fatalf("%d bytes gave %q and %q", length, copied, joined)
		}
	}
}
