package lua51_test

import (
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/profile"
)

func TestSamplesFallOnTheSlowLineAndItsCallers(t *testing.T) {
	s := open(t, lua51.Options{})
	var tree profile.Tree
	s.L.Register("sampled", func(l *lua.LState) int {
		l.Push(lua.LBool(len(tree.Shares()) > 0))
		return 1
	})
	s.StartSampling()
	s.SampleInto(&tree)
	s.mustRun(t, `local function slow()
		local text = ("x"):rep(1e6):gsub("x", "y")
		return text
	end
	repeat
		coroutine.wrap(function() slow() end)()
	until sampled()`)
	share := 0.0
	for _, part := range tree.Shares() {
		if stack := part.Stack; len(stack) == 3 && stack[0].Line == 2 && stack[0].Function == "slow" && stack[2].Line == 6 {
			share += part.Weight
		}
	}
	if share < 0.5 {
		t.Errorf("got %v", tree.Shares())
	}
}
