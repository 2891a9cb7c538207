package vm

import (
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestCheckNoticesAnotherJumpTable(t *testing.T) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
	emptied, foreign := handlers, handlers
	emptied[lua.OP_NOP], foreign[0] = nil, func(*lua.LState, uint32, *Frame) int { return 0 }
	if isJumpTable(emptied[:]) || isJumpTable(foreign[:]) {
		t.Error("a table that is not gopher-lua's passed")
	}
}

func TestAFieldThatIsGoneIsAMismatchAndNoPanic(t *testing.T) {
	if mirrors(reflect.TypeFor[Frame](), pointee(fieldType(reflect.TypeFor[lua.LState](), "gone"))) {
		t.Error("it passed")
	}
}
