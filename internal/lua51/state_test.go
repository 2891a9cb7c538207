package lua51_test

import (
	"math"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"pgregory.net/rapid"

	_ "github.com/ncsrun/ncs/internal/seeded"

	"github.com/ncsrun/ncs/internal/lua51"
)

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestReloadsLeaveNothingBehind(t *testing.T) {
	before, goroutines := liveBytes(), runtime.NumGoroutine()
	for range 1000 {
		s := &session{State: lua51.New(lua51.Options{Timeout: time.Minute, MemoryLimit: 1 << 40})}
		s.mustRun(t, "kept = coroutine.wrap(function() coroutine.yield(tostring{}) end) kept()")
		s.Close()
	}
	if grown := liveBytes() - before; grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	// The last watchdog may be between its final statement and its exit.
	if extra := runtime.NumGoroutine() - goroutines; extra > 1 {
		t.Errorf("%d goroutines are left", extra)
	}
}

func TestDroppedChunksAreFreed(t *testing.T) {
	s := open(t, lua51.Options{})
	before := liveBytes()
	s.mustRun(t, "for i = 1, 5000 do tostring(loadstring('return function() return ' .. i .. ' end')) end")
	if grown := liveBytes() - before; grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func TestRemovedKeysAreFreed(t *testing.T) {
	s := open(t, lua51.Options{})
	before := liveBytes()
	s.mustRun(t, `t = { first = 1, second = 2 }
		for id = 1e9, 1e9 + 1e5 do t[id - 1], t[id] = nil, true end
		assert(next(t) == "first" and next(t, "first") == "second" and next(t, "second") == 1e9 + 1e5)
		-- Clearing and overwriting during a traversal stay safe.
		local visits = 0
		for id = 2e9, 2e9 + 2999 do t[id] = true end
		for key in pairs(t) do
			if key ~= "first" then t[key] = nil end
			t.first, visits = visits, visits + 1
		end
		assert(visits == 3003)`)
	if grown := liveBytes() - before; grown > 2<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func TestScriptsGetOnlyTheListedLibraries(t *testing.T) {
	got := outputOf(t, `for _, module in ipairs{ _G, io, os, debug, package } do
		for name in pairs(module) do io.write(name, " ") end print() end`)
	sameLines(t, got, "_G _VERSION assert collectgarbage dofile error gcinfo getfenv getmetatable ipairs load loadfile loadstring module "+
		"newproxy next pairs pcall print rawequal rawget rawset require select setfenv setmetatable tonumber tostring type unpack xpcall "+
		"coroutine debug io math os package string table \nwrite \nclock \ngetfenv gethook getinfo getmetatable getupvalue setfenv setmetatable traceback \nconfig cpath loaded loaders path preload seeall \n")
}

func TestAllowIO(t *testing.T) {
	s := open(t, lua51.Options{AllowIO: true})
	s.L.SetGlobal("path", lua.LString(filepath.Join(t.TempDir(), "out.txt")))
	failure := s.mustFail(t, `
		local file = assert(io.open(path, "w")) file:write(1 / 3, "\n") file:close()
		io.output(assert(io.open(path, "a"))) io.write(0.1 + 0.2) io.close() io.output(io.stdout)
		for line in io.lines(path) do io.write(line, " ") end
		io.stdout:write(type(os.time()), " ", type(os.clock()))
		pcall(os.exit, 3)`)
	if !failure.Exit || failure.ExitCode != 3 {
		t.Error(describe(failure))
	}
	sameLines(t, s.output.String(), "0.33333333333333 0.3 number number")
}

func TestBuiltinKnowsFunctionsByIdentity(t *testing.T) {
	s := open(t, lua51.Options{})
	for program, want := range map[string]string{
		"return math.sqrt": "math.sqrt", "return ipairs": "ipairs", "math.cos = math.sin return math.cos": "math.sin", "return function() end": "",
	} {
		if got := s.Builtin(s.mustRun(t, program).(*lua.LFunction)); got != want {
			t.Errorf("%s: got %q", program, got)
		}
	}
}

func TestPreload(t *testing.T) {
	s := open(t, lua51.Options{})
	s.Preload("ncs", lua.LNumber(7))
	if got := s.mustRun(t, `return require "ncs"`); got != lua.LNumber(7) {
		t.Error(got)
	}
}

// fixedRandom draws its seed.
type fixedRandom struct{ seed float64 }

func (r *fixedRandom) Draw(*lua.LState) float64         { return r.seed }
func (r *fixedRandom) Seed(_ *lua.LState, seed float64) { r.seed = seed }

func TestRandomHook(t *testing.T) {
	s := open(t, lua51.Options{Random: &fixedRandom{}})
	s.mustRun(t, "math.randomseed('0.75') print(math.random(), math.random(8.9), math.random(-4.9, -1.9), math.random(1e12))")
	sameLines(t, s.output.String(), "0.75\t7\t-1\t750000000001\n")
}

func TestExportedArithmeticMatchesTheMachine(t *testing.T) {
	s := open(t, lua51.Options{})
	operate := s.mustRun(t, "return function(a, b) return a % b, a ^ b end")
	numbers := rapid.OneOf(rapid.Float64(), rapid.Map(rapid.IntRange(-40, 40), func(n int) float64 { return float64(n) / 2 }),
		rapid.SampledFrom([]float64{math.Inf(1), math.Inf(-1), math.NaN(), 1 << 53}))
	rapid.Check(t, func(t *rapid.T) {
		a, b := numbers.Draw(t, "a"), numbers.Draw(t, "b")
		results, _ := s.CallAll(operate, lua51.Number(a), lua51.Number(b))
		for i, want := range []float64{lua51.Mod(a, b), lua51.Binary["pow"](a, b)} {
			got := float64(results[i].(lua.LNumber))
			if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("result %d is %v, want %v", i, got, want)
			}
		}
	})
	if got := lua51.Literal(&ast.NumberExpr{Value: "0010"}); got != 10 {
		t.Errorf("0010 is %v", got)
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		lua51.New(lua51.Options{Timeout: time.Minute}).Close()
	}
}
