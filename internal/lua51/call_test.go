package lua51_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
)

// registerEach gives scripts a Go function that calls back, as a pass does.
func registerEach(s *session) {
	s.L.Register("each", func(l *lua.LState) int {
		result, err := s.Call(l.Get(1))
		if err != nil {
			lua51.Raise(fmt.Errorf("in a pass: %w", err))
		}
		l.Push(result)
		return 1
	})
}

func TestCallReturnsResultsAndLeavesTheStackClean(t *testing.T) {
	s := open(t, lua51.Options{})
	swap := s.mustRun(t, "return function(a, b) return b, a + 0 end")
	all, err := s.CallAll(swap, lua.LNumber(1), lua.LTrue)
	if err != nil || !slices.Equal(all, []lua.LValue{lua.LTrue, lua.LNumber(1)}) {
		t.Errorf("got %v, %v", all, err)
	}
	if _, err := s.Call(swap); err == nil {
		t.Error("nil + 0 did not fail")
	}
	if _, err := s.Call(lua.LNil); err == nil {
		t.Error("calling nil did not fail")
	}
	if s.L.GetTop() != 0 {
		t.Errorf("%d values are left", s.L.GetTop())
	}
}

func TestCallDoesNotAllocate(t *testing.T) {
	s := open(t, lua51.Options{})
	fn := s.mustRun(t, "return function(a) return a end")
	if allocations := testing.AllocsPerRun(100, func() { _, _ = s.Call(fn, lua.LTrue, lua.LFalse) }); allocations != 0 {
		t.Errorf("%v allocations for each call", allocations)
	}
}

func TestNestedCalls(t *testing.T) {
	s := open(t, lua51.Options{})
	registerEach(s)
	s.mustRun(t, `
		local n, thrown, get = 0, {}
		local function count() n = n + 1 end
		assert(select(2, pcall(each, function() local kept = 7 get = function() return kept end error(thrown) end)) == thrown)
		count()
		assert(n == 1 and get() == 7)
		assert(coroutine.wrap(function() return each(function() return each(coroutine.running) end) end)())
		assert(not coroutine.resume(coroutine.create(function() each(coroutine.yield) end)))`)

	_, err := s.run("each(function()\n  error('inner')\nend)")
	if failure := asError(t, err); err.Error() != "in a pass: program.lua:2: inner" || !strings.Contains(failure.Traceback, "in function 'each'") {
		t.Errorf("got %v\n%s", err, describe(failure))
	}
}

func TestErrorsAreStructured(t *testing.T) {
	s := open(t, lua51.Options{})
	const want = `program.lua:2: attempt to index local 'unit' (a nil value)
  2 | return unit.hp
stack traceback:
	program.lua:2: in function 'health'
	program.lua:4: in main chunk`
	sameLines(t, describe(s.mustFail(t, "local function health(unit)\n  return unit.hp\nend\nhealth()")), want)
}

func TestErrorMessages(t *testing.T) {
	s := open(t, lua51.Options{})
	s.L.Register("refuse", func(l *lua.LState) int {
		l.RaiseError("refused %d%%", 100)
		return 0
	})
	for program, want := range map[string]string{
		"\nrefuse()":                 "2: refused 100%",
		"error()":                    "1: (error object is a nil value)",
		"error({})":                  "1: (error object is a table value)",
		"error({ message = 'm' })":   "1: m",
		"error('time 12:30: go', 0)": "1: time 12:30: go",
		"error(setmetatable({}, { __tostring = function() return 'own' end }))": "1: own",
		"error(setmetatable({}, { __tostring = error }))":                       "1: (error object is a table value)",
		"local function f() error('caller', 2) end\nf()":                        "2: caller",
		"local f = coroutine.wrap(function()\nerror('inside') end)\nf()":        "2: inside",
		"pirnt(1)":         `1: attempt to call global 'pirnt' (a nil value) (did you mean "print"?)`,
		"explode(1)":       `1: attempt to call global 'explode' (a nil value)`,
		"math.flor(1)":     `1: attempt to call field 'flor' (a nil value) (did you mean "floor"?)`,
		"table.unpack({})": `1: attempt to call field 'unpack' (a nil value) (Lua 5.1 does not have it; write unpack)`,
		"io.open('x')":     `1: attempt to call field 'open' (a nil value) (scripts get only io.write and os.clock unless run with --allow-io)`,
	} {
		if got := s.mustFail(t, program).Error(); got != "program.lua:"+want {
			t.Errorf("%s:\n got %s\nwant program.lua:%s", program, got, want)
		}
	}
}

func TestGoFailuresShowNoGoText(t *testing.T) {
	s := open(t, lua51.Options{})
	cause := errors.New("the disk is full")
	s.L.Register("crash", func(l *lua.LState) int { return []int{}[l.GetTop()] })
	s.L.Register("save", func(*lua.LState) int {
		lua51.Raise(cause)
		return 0
	})
	if detail := describe(s.mustFail(t, "pcall(crash)")); !strings.HasPrefix(detail, "program.lua:1: internal error") ||
		strings.Contains(detail, "runtime") || strings.Contains(detail, ".go") {
		t.Error(detail)
	}
	if failure := s.mustFail(t, "assert(not pcall(save))\nsave()"); !errors.Is(failure, cause) || failure.Line != 2 {
		t.Error(describe(failure))
	}
}

func TestWhereNamesTheCaller(t *testing.T) {
	s := open(t, lua51.Options{})
	s.L.Register("where", func(l *lua.LState) int {
		file, line := lua51.Where(l)
		l.Push(lua.LString(fmt.Sprint(file, ":", line, " ", lua51.FormatNumber(float64(l.CheckNumber(1))))))
		return 1
	})
	if got := s.mustRun(t, "\n\nreturn select(2, pcall(where, 0.1 + 0.2))"); got.String() != "program.lua:3 0.3" {
		t.Error(got)
	}
}

func BenchmarkCall(b *testing.B) {
	s := open(b, lua51.Options{Timeout: time.Minute})
	fn := s.mustRun(b, "return function(e) end")
	for b.Loop() {
		if _, err := s.Call(fn, lua.LTrue); err != nil {
			b.Fatal(err)
		}
	}
}
