package lua51_test

import (
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/luabind/lua51"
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
func BenchmarkGuards(b *testing.B) {
	for _, workload := range workloads {
		for _, variant := range []string{"guarded", "unguarded"} {
			b.Run(workload.name+"/"+variant, func(b *testing.B) {
				var s *session
				if variant == "guarded" {
					s = open(b, lua51.Options{Timeout: time.Minute, MemoryLimit: 1 << 32})
				} else {
					s = open(b, lua51.Options{})
					s.L.RemoveContext() // puts back gopher-lua's loop, which checks nothing
				}
				fn := s.mustRun(b, "return function() "+workload.program+" end")
				for b.Loop() {
					if _, err := s.Call(fn); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		b.Run(workload.name+"/stock", func(b *testing.B) {
			l := lua.NewState()
			defer l.Close()
			fn, err := l.LoadString(workload.program)
			for err == nil && b.Loop() {
				err = l.CallByParam(lua.P{Fn: fn, Protect: true})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
