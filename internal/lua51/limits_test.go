package lua51_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/reference"
)

const shortTimeout = 30 * time.Millisecond

// expectLimit runs code as it is and under everything that catches errors. The
// state must work afterwards.
func expectLimit(t *testing.T, options lua51.Options, code, want string) {
	t.Helper()
	s := open(t, options)
	for _, wrapping := range []string{
		"%s",
		"pcall(function() %s end)",
		"xpcall(function() coroutine.resume(coroutine.create(function() %s end)) end, function() print('handled') end)",
	} {
		failure := s.mustFail(t, fmt.Sprintf(wrapping+" print('survived')", code))
		if !failure.Limit || !strings.Contains(failure.Message, want) || !strings.Contains(describe(failure), reference.Name) {
			t.Errorf("%s: got %s, want a limit about %q", wrapping, describe(failure), want)
		}
	}
	if s.output.Len() > 0 {
		t.Errorf("the script went on to print %q", s.output.String())
	}
	if got := s.mustRun(t, "local n = 0 for i = 1, 3 do n = n + i end return n"); got != lua.LNumber(6) {
		t.Errorf("afterwards a loop gave %v", got)
	}
}

func TestTimeoutStopsEndlessCode(t *testing.T) {
	for name, code := range map[string]string{
		"while":        "while true do end",
		"repeat":       "repeat until false",
		"numeric for":  "for i = 1, math.huge do end",
		"generic for":  "for _ in os.clock do end",
		"goto":         "::again:: goto again",
		"tail calls":   "local function f() return f() end f()",
		"wide tree":    "local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(200)",
		"metamethods":  "local t = setmetatable({}, { __index = function(t, n) return n > 0 and t[n - 1] + t[n - 1] or 0 end }) local _ = t[200]",
		"retrying":     "while true do pcall(function() while true do end end) end",
		"handler":      "xpcall(error, function() while true do end end)",
		"yielding":     "local f = coroutine.wrap(function() while true do coroutine.yield() end end) while true do f() end",
		"fresh chunks": "while true do loadstring('return 1')() end",
		"pattern":      "('a'):rep(60):find(('a*'):rep(40) .. 'b')",
		"lazy pattern": "('a'):rep(60):gsub(('.-'):rep(40) .. 'b', '')",
		"insert":       "table.insert({}, -2e9, 1)",
		"reader":       "load(os.clock)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectLimit(t, lua51.Options{Timeout: shortTimeout}, code, "timeout")
		})
	}
}

func TestDepthLimits(t *testing.T) {
	for code, want := range map[string]string{
		"local function f() f() end f()":                                                          "call depth limit",
		"local function f() pcall(f) end f()":                                                     "call depth limit",
		"local _ = setmetatable({}, { __index = function(t, k) return t[k] end }).x":              "call depth limit",
		"local function f() ('x'):gsub('x', f) end f()":                                           "call depth limit",
		"local function f() coroutine.wrap(f)() end f()":                                          "coroutines are nested",
		"local function f() coroutine.resume(coroutine.create(f)) end f()":                        "coroutines are nested",
		"local function f(n) if n == 0 then coroutine.wrap(f)(7000) else f(n - 1) end end f(100)": "call depth limit",
		"local function f(...) f(1, ...) end f()":                                                 "stack limit",
		"loadstring('return ' .. ('not '):rep(2e6) .. 'x')":                                       "nesting limit",
		"loadstring('return ' .. ('('):rep(1e6))":                                                 "nesting limit",
		"loadstring(('do '):rep(1e6))":                                                            "nesting limit",
		"loadstring('return x' .. ('+x'):rep(1e6))":                                               "nesting limit",
		"loadstring('return x' .. ('.x'):rep(1e6))":                                               "nesting limit",
		"loadstring('if x then ' .. ('elseif x then '):rep(1e5) .. 'end')":                        "nesting limit",
	} {
		t.Run(code, func(t *testing.T) { expectLimit(t, lua51.Options{}, code, want) })
	}
}

func TestMemoryLimit(t *testing.T) {
	for _, code := range []string{
		"string.rep('x', 1e10)",
		"local s = 'x' while true do s = s .. s end",
		"local t = {} while true do t[#t + 1] = { 1, 2, 3 } end",
		"table.sort({ [6e7] = 1 })",
		"local s = ('x'):rep(1e6) s:gsub('x', s)",
		"local s, t = ('x'):rep(1e6), {} for i = 1, 1e4 do t[i] = s end table.concat(t)",
	} {
		t.Run(code, func(t *testing.T) { expectLimit(t, lua51.Options{MemoryLimit: 60e6}, code, "memory_limit (60MB)") })
	}
	t.Run("one value, with no limit set", func(t *testing.T) {
		expectLimit(t, lua51.Options{}, "string.rep('x', 1e300)", "for one value")
	})
	t.Run("a far key takes little", func(t *testing.T) {
		open(t, lua51.Options{MemoryLimit: 60e6}).mustRun(t, "local t = { [6e7] = 1 } t[5e7] = 1 rawset({}, 6e7, 1) table.insert({}, 6e7, 1)")
	})
	t.Run("garbage does not count", func(t *testing.T) {
		open(t, lua51.Options{MemoryLimit: 60e6}).mustRun(t, "for i = 1, 40 do local s = ('x'):rep(1e7) end")
	})
}

func TestHostLimitCannotBeCaught(t *testing.T) {
	s := open(t, lua51.Options{})
	s.L.Register("spawn", func(*lua.LState) int {
		lua51.RaiseLimit("more than %d entities", 5)
		return 0
	})
	if failure := s.mustFail(t, "\npcall(spawn)"); !failure.Limit || failure.Error() != "program.lua:2: more than 5 entities" {
		t.Error(describe(failure))
	}
}

func TestInterruptLastsUntilCleared(t *testing.T) {
	s := open(t, lua51.Options{})
	s.L.Register("pressControlC", func(*lua.LState) int {
		go s.Interrupt()
		return 0
	})
	for _, program := range []string{"pressControlC() while true do pcall(function() while true do end end) end", "return 1"} {
		if failure := s.mustFail(t, program); !failure.Interrupt || failure.Limit || s.Check() == nil {
			t.Error(describe(failure))
		}
	}
	s.ClearInterrupt()
	s.mustRun(t, "return 1")
}

func TestTimeoutIsCountedPerCall(t *testing.T) {
	s := open(t, lua51.Options{Timeout: 200 * time.Millisecond})
	nap := s.L.NewFunction(func(l *lua.LState) int {
		time.Sleep(time.Duration(l.CheckInt(1)) * time.Millisecond)
		return 0
	})
	for range 60 {
		if _, err := s.Call(nap, lua.LNumber(5)); err != nil {
			t.Fatal("many short calls:", err)
		}
	}
	if _, err := s.CallScaled(30, nap, lua.LNumber(300)); err != nil {
		t.Fatal("a scaled call:", err)
	}
	err := s.Protect(1, func(*lua.LState) {
		for range 60 {
			s.Renew()
			time.Sleep(5 * time.Millisecond)
		}
	})
	if err != nil {
		t.Fatal("a renewed clock:", err)
	}
}

func TestNestedCallsDoNotHideAnEndlessLoop(t *testing.T) {
	s := open(t, lua51.Options{Timeout: shortTimeout})
	registerEach(s)
	for program, want := range map[string]string{
		"while true do each(function() end) end":        "timeout",
		"pcall(each, function() while true do end end)": "timeout",
		"local function f() each(f) end pcall(f)":       "nested more than 200",
	} {
		if failure := s.mustFail(t, program); !failure.Limit || !strings.Contains(failure.Message, want) {
			t.Errorf("%s: %s", program, describe(failure))
		}
	}
}

func TestTimedGoLoopSeesTheTimeout(t *testing.T) {
	s := open(t, lua51.Options{Timeout: shortTimeout})
	err := s.Timed(1, func() error {
		for !s.Stopped() {
			time.Sleep(time.Millisecond)
		}
		return nil
	})
	if !asError(t, err).Limit || s.Stopped() {
		t.Errorf("got %v, and stopped = %v afterwards", err, s.Stopped())
	}
}
