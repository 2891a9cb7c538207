package jit

import (
	"errors"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
)

// endless has loops that need nothing from Go. Each is on line 2.
var endless = map[string]string{
	"while":             "\nwhile true do end",
	"for":               "local s = 0\nfor i = 1, math.huge do s = s + i end",
	"counted for":       "local s = 0\nfor _ = 1, 1e9 do for i = 1, 1e9 do s = s + i end end",
	"repeat":            "local t = { 1 }\nrepeat local v = t[1] until not v",
	"goto":              "\n::again:: goto again",
	"iterator":          "\nfor _ in function() return 1 end do end",
	"tail calls":        "\nlocal function f() return f() end f()",
	"recursion":         "\nlocal function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(90)",
	"under pcall":       "\nwhile true do pcall(function() while true do end end) end",
	"in a coroutine":    "\ncoroutine.wrap(function() while true do end end)()",
	"in an order":       "\ntable.sort({ 1, 2 }, function() while true do end end)",
	"in a metamethod":   "\nfor _ = 1, 2 do local _ = setmetatable({}, { __index = function() while true do end end }).x end",
	"over a short list": "local t = { 1, 2, x = 3 }\nwhile true do for _ in ipairs(t) do end for _ in pairs(t) do end end",
}

// stopped runs a program that must not end by itself, and checks that the state is then fit for more.
func (m *machine) stopped(t *testing.T, program string) *lua51.Error {
	t.Helper()
	failure, ok := errors.AsType[*lua51.Error](m.run(t, program))
	if !ok || m.Loop().Clock.MachineRuns == 0 || failure.Line != 2 || !strings.Contains(failure.Traceback, "program.lua:2") {
		t.Fatalf("after %d runs of machine code: %#v", m.Loop().Clock.MachineRuns, failure)
	}
	if m.ClearInterrupt(); m.engine.nesting != 0 || m.run(t, "for i = 1, 9 do io.write(i) end") != nil || m.out.String() != "123456789" {
		t.Errorf("afterwards the nesting is %d, and it printed %q", m.engine.nesting, m.out.String())
	}
	return failure
}

func TestAnInterruptEndsACompiledLoop(t *testing.T) {
	for name, program := range endless {
		t.Run(name, func(t *testing.T) {
			m := start(t, 0, lua51.Options{})
			defer m.Close()
			m.L.SetGlobal("soon", m.L.NewFunction(func(*lua.LState) int {
				time.AfterFunc(30*time.Millisecond, m.Interrupt)
				return 0
			}))
			if failure := m.stopped(t, "soon() "+program); !failure.Interrupt {
				t.Error(failure)
			}
		})
	}
}

func TestTheTimeoutEndsACompiledLoop(t *testing.T) {
	for _, name := range []string{"for", "recursion", "under pcall"} {
		m := start(t, 0, lua51.Options{Timeout: 150 * time.Millisecond})
		if failure := m.stopped(t, endless[name]); !failure.Limit || !strings.Contains(failure.Message, "timeout") {
			t.Errorf("%s: %v", name, failure)
		}
		m.Close()
	}
}

func TestTheMemoryLimitEndsACompiledLoop(t *testing.T) {
	for _, program := range []string{
		"local t = {}\nfor i = 1, math.huge do t[i] = i + 0.5 end",
		"local list\nwhile true do list = { list } end",
		"local s = 'x'\nwhile true do s = s .. s end",
	} {
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		m := start(t, 0, lua51.Options{MemoryLimit: int64(memory.HeapAlloc+memory.StackInuse) + 24<<20})
		if failure := m.stopped(t, program); !failure.Limit || !strings.Contains(failure.Message, "memory_limit") {
			t.Errorf("%q: %v", program, failure)
		}
		m.Close()
	}
}

// A collection stops every goroutine, so this hangs if a loop never returns to Go.
func TestACompiledLoopLetsTheCollectorIn(t *testing.T) {
	for name, program := range endless {
		t.Run(name, func(t *testing.T) {
			m := start(t, 0, lua51.Options{})
			defer m.Close()
			m.L.SetGlobal("soon", m.L.NewFunction(func(*lua.LState) int {
				time.AfterFunc(10*time.Millisecond, func() {
					runtime.GC()
					m.Interrupt()
				})
				return 0
			}))
			if failure := m.stopped(t, "soon() "+program); !failure.Interrupt {
				t.Error(failure)
			}
		})
	}
}

// Each object here is at times held only by a register, a slot or a table that does
// not yet exist, and moves between tables while the collector is marking.
func TestObjectsSurviveConstantCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	const program = `
local ring = {}
local function node(n) local name = "n" .. n return { n = n, half = n + 0.5, name = name, get = function() return name end } end
local function check(v) assert(v.name == "n" .. v.n and v.half == v.n + 0.5 and v.get() == v.name) return v end
local function carry(depth, v) if depth == 0 then return node(v.n), v end local made, same = carry(depth - 1, v) return check(made), same end
for i = 1, 64 do ring[i] = node(i) end
for i = 1, 12000 do
  local from, to = i * 7 % 64 + 1, i * 13 % 64 + 1
  local held = { ring[from], ring[to] }
  ring[from], ring[to] = false, false
  local fresh, old = carry(i % 9, held[1])
  ring[to], ring[from] = i % 3 == 0 and fresh or check(old), check(held[2])
end
local sum = 0 for i = 1, 64 do sum = sum + check(ring[i]).n end print(sum)`
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if out, _ := observe(t, 0, program); out != "2080\n" {
		t.Errorf("it printed %q", out)
	}
	if runtime.ReadMemStats(&after); after.NumGC < before.NumGC+5 {
		t.Errorf("only %d collections", after.NumGC-before.NumGC)
	}
}

// codeSize returns the bytes of machine code that a program leaves, and how often any was thrown away.
func codeSize(t *testing.T, hotAfter int, program string) (bytes, restarts int) {
	t.Helper()
	m := start(t, hotAfter, lua51.Options{})
	defer m.Close()
	if err := m.run(t, program); err != nil {
		t.Fatal(err)
	}
	for _, p := range m.engine.profiles {
		for _, en := range p.entries {
			if restarts += en.restarts; en.unit != nil {
				bytes += len(en.unit.hot.Bytes) + len(en.unit.cold.Bytes)
			}
		}
	}
	return bytes, restarts
}

func TestCodeIsNotExponentialInTheSource(t *testing.T) {
	for name, write := range map[string]func(n int) string{
		"nested for loops": func(n int) string {
			return "local s = 0 for r = 1, 40 do " + repeated(n, "for i# = 1, r % 20 == # and 2 or 1 do s = s + i#", " ") + strings.Repeat(" end", n+1)
		},
		"nested loops that change a kind": func(n int) string {
			return "local s for r = 1, 40 do " + repeated(n, "local v# = nil repeat local last = v# or r % 20 ~= # v# = r % 2 == 0 and 'a' or r s = v#", " ") + strings.Repeat(" until last", n) + " end"
		},
		"branches in a row": func(n int) string {
			return "for r = 1, 3000 do " + repeated(n, "local v# = r * r % (# + 60) < 30 and # or r % 3 == 0 and 'a'", " ") + " G = { " + repeated(n, "v#", ",") + " } end"
		},
		"plain calls that fan out": func(n int) string {
			return "local function f(x) return x + 1 end " + repeated(n*2/3, "local g = f local function f(x) return (g(g(x))) end", " ") + " for r = 1, 3 do f(r) end"
		},
		"calls that fan out": func(n int) string {
			return "local function f(x) return x + 1 end " + repeated(n*2/3, "local g = f local function f(x) return g(g(x)) end", " ") + " for r = 1, 3 do f(r) end"
		},
	} {
		small, _ := codeSize(t, 0, write(9))
		large, restarts := codeSize(t, 0, write(18))
		t.Logf("%s: %d and %d bytes", name, small, large)
		if small == 0 || large > 8*small || restarts > 2 {
			t.Errorf("%s: %d bytes at 9 and %d at 18, with %d restarts", name, small, large, restarts)
		}
	}
}

func TestCodeThatOutgrowsItsMemoryGoesOnInTheInterpreter(t *testing.T) {
	program := "local t, s = { x = 1, 2 }, 0 for r = 1, 3 do " + repeated(1500, "t.x = t.x + t[1] * #", " ") + " end print(t.x)"
	agree(t, "long", program, 0)
	if bytes, _ := codeSize(t, 1, program); bytes < regionSize/2 || bytes > 4*regionSize {
		t.Errorf("%d bytes", bytes)
	}
}

func TestABrokenAssumptionIsNotMadeAgain(t *testing.T) {
	const program = `local t = { f = print }
local function use() local s = 0 for i = 1, 20 do s = s + (t.f and G and 1 or 0) end return s end
for i = 1, 200 do rawset(t, "f", function() end) rawset(_G, "G", {}) assert(use() == 20) end`
	if bytes, restarts := codeSize(t, 0, program); bytes == 0 || restarts > 12 {
		t.Errorf("%d restarts left %d bytes", restarts, bytes)
	}
}
