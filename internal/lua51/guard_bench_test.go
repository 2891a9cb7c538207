package lua51_test

import (
	"slices"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
)

var workloads = []struct{ name, program string }{
	{"loop", "local sum = 0 for i = 1, 100000 do sum = sum + i end"},
	{"calls", "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end fib(20)"},
	{"lists", "local t, sum = {}, 0 for i = 1, 20000 do t[#t + 1] = i end for _, v in ipairs(t) do sum = sum + v end"},
	{"fields", `local p = { x = 0, y = 0, dx = 1, dy = 2 }
		for i = 1, 20000 do p.x, p.y = p.x + p.dx, p.y - p.dy if math.sqrt(p.x ^ 2 + p.y ^ 2) > 99 then p.dx = -p.dx end end`},
	{"stores", "local t = { 1, 2, x = 3 } for i = 1, 20000 do t[2] = i t.x = i end"},
	{"strings", "for i = 1, 5000 do local s = 'unit ' .. i s:match('%d+') end"},
	{"pcall", "local function f(x) return x end for i = 1, 20000 do pcall(f, i) end"},
}

// BenchmarkGuards runs each workload with limits, without, and on stock gopher-lua.
// The three take turns, so that all meet the same noise, and each ratio is a median.
func BenchmarkGuards(b *testing.B) {
	for _, workload := range workloads {
		b.Run(workload.name, func(b *testing.B) {
			unguarded := open(b, lua51.Options{})
			unguarded.L.RemoveContext() // puts back gopher-lua's loop, which checks nothing
			guarded := onDialect(b, open(b, lua51.Options{Timeout: time.Minute, MemoryLimit: 1 << 32}), workload.program)
			others := []func() error{onDialect(b, unguarded, workload.program), onStock(b, workload.program)}
			var ratios [2][]float64
			for b.Loop() {
				took := timed(b, guarded)
				for i, other := range others {
					ratios[i] = append(ratios[i], took/timed(b, other))
				}
			}
			for i, unit := range []string{"guarded/unguarded", "guarded/stock"} {
				slices.Sort(ratios[i])
				b.ReportMetric(ratios[i][len(ratios[i])/2], unit)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func onDialect(b *testing.B, s *session, program string) func() error {
	fn := s.mustRun(b, "return function() "+program+" end")
	return func() error {
		_, err := s.Call(fn)
		return err
	}
}

func onStock(b *testing.B, program string) func() error {
	l := lua.NewState()
	b.Cleanup(l.Close)
	fn, err := l.LoadString(program)
	if err != nil {
		b.Fatal(err)
	}
	return func() error { return l.CallByParam(lua.P{Fn: fn, Protect: true}) }
}

func timed(b *testing.B, run func() error) float64 {
	began := time.Now()
	if err := run(); err != nil {
		b.Fatal(err)
	}
	return time.Since(began).Seconds()
}
