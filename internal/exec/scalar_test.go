package exec_test

import (
	"context"
	"fmt"
	"io"
	goruntime "runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/ncsrun/ncs/internal/jit"
	"github.com/ncsrun/ncs/runtime"
)

// The scalar tier keeps rows, stores and variables in registers. Each of these changes one behind its back.
func TestLoopsOutsidePassesSeeEveryChange(t *testing.T) {
	for name, body := range map[string]string{
		"a kernel assigns what the loop read":  `for i = 1, 9 do if i % 3 == 0 then all:each(function(_, a) up, G, res.total = up + a.n, a.kind, res.total + 1 end) end print(up, G, res.total) end`,
		"a kernel assigns a table":             `for i = 1, 9 do if i % 3 == 0 then all:each(function(_, a) G, res.by, flag = STATS[a.kind], { i }, STATS.b res.new = KINDS end) end print(G == STATS.a, res.by[1], flag and flag.speed, res.new) end`,
		"spawn_many assigns":                   `for i = 1, 9 do ncs.spawn_many(i % 3, { B }, function(_, k) flag, res.new = k > 1, k end) print(flag, res.new) end`,
		"a kernel assigns the loop's variable": `local n = 0 for i = 1, 9 do all:each(function(_, a) n = n + a.n end) n = n / 2 print(n) end`,
		"rows move under a view":               `for e, a in all:iter() do local other = ncs.get(a.to, A) if other then other.y = 1 ncs.add(a.to, Tag) ncs.remove(a.to, B) a.y = other.y + 1 ncs.add(e, B) other.y = a.y end end`,
		"a view outlives its entity":           `for e, a in all:iter() do if a.n == 2 then ncs.despawn(e) ncs.spawn(A{ n = 3 }) print(pcall(function() return a.n end)) end end`,
		"a cascade takes the next entity":      `for e, a in all:iter() do up = up + a.n if a.n == 1 then local own = ncs.get(e, Owned) ncs.despawn(a.to) if own and ncs.alive(e) then own.by = a.to or e end end end`,
		"a write to a dead view":               `for e, a in all:iter() do a.y = 2 if e % 7 == 0 and a.n == 4 then ncs.remove(e, A) end a.y = 3 end`,
		"a cluster forms under a view":         `for e, a in all:iter() do a.y = a.n if a.n == ncs.tick then set:mark_inactive(e) others:register_active(e) members:each(function(_, m) m.y = m.y + 1 end) up = up + members:count() end a.y = a.y * 2 end`,
		"members leave while they are walked":  `for e, a in members:iter() do set:mark_inactive(a.to or e) for _ in members:iter() do break end a.y = a.y + set:count() if a.n == 0 then set:register_active(e) end end`,
		"a store grows under a view":           `for e, a in tagged:iter() do for i = 1, 300 do a.y = a.y + 1 ncs.spawn(A, Owned) end end`,
		"a write after a watcher has looked":   `for e, a in tagged:iter() do for i = 1, 3 do a.y = i all:each(function() end) a.x = i end end`,
		"a space follows writes":               `for e, a in tagged:iter() do local b = ncs.get(e, B) for i = 1, b and 5 or 0 do b.x = b.x + 1 print(space:count(b.x, b.y, 2), space:nearest(b.x, b.y, 3, e)) end end`,
		"walls change":                         `for i = 0, 19 do grid:set_walkable(i % 5, 0, i % 3 > 0) print(grid:walkable(1, 0), grid:distance(0, 0, 4, 3)) end`,
		"ids that never were":                  `for _, e in ipairs{ tagged:first(), 12, 0.5, -1, 2 ^ 53, 0 / 0, 2 ^ 63, "1", true, tagged:first() + 1, tagged:first() * 4096 } do print(pcall(function() return ncs.alive(e) end)) print(pcall(function() return ncs.has(e, A) end)) print(pcall(function() ncs.get(tagged:first(), A).to = e end)) print(pcall(function() return ncs.despawn(e), 1 end)) end`,
		"values that do not fit": `for _, v in ipairs{ 1, -1, 256, 2 ^ 31, 0.5, 0 / 0, "b", "z", true, {} } do for _, k in ipairs{ "f", "n", "u", "on", "kind", "name", "none" } do
			  print(pcall(function() ncs.get(tagged:first(), A)[k] = v end)) print(pcall(function() ncs.spawn(A{ [k] = v }) end)) end print(pcall(function() Ping:emit{ amount = v } Ping:emit{ kind = v } end)) end`,
	} {
		for _, clustered := range []string{"false", "true"} {
			script := strings.NewReplacer("COUNT", "100", "STORAGE", `"table"`, "MIXED", "true", "SCATTER", "true", "CLUSTERED", clustered).Replace(prelude)
			agree(t, name, script+"local all, members = ncs.query{ A }, ncs.query{ A, arena = set }\nncs.system('tested', function()\n"+body+"\nend)", otherWays...)
		}
	}
}

func TestTheReportCountsVisitsThatTheInterpreterFinished(t *testing.T) {
	if _, report := play(t, perEntity("up = up + 1 a.y = up"), oneThread); tested(report).Interpreted > tested(report).Total/2 {
		t.Skip("this system has no scalar machine code")
	}
	// Machine code gives up at a call that has so many results.
	const top = "local function many() return select('#', unpack(ODD)) end"
	for body, want := range map[string]uint64{
		`up = up + 1 a.y = up`: 0,
		`up = up + 1 a.y = up if ncs.has(e, Tag) then many() end`: 3 * 3,
		`if ncs.has(e, Tag) then print(e) many() end`:             3 * 3,
	} {
		game, _ := open(t, declaring(top, body), oneThread)
		for range 3 {
			if err := game.Step(); err != nil {
				t.Fatal(err)
			}
		}
		if got := tested(game.Report()).SideExits; got != want {
			t.Errorf("%s: %d side exits, want %d", body, got, want)
		}
		game.Close()
	}
}

func TestAReloadReplacesMachineCode(t *testing.T) {
	const script = `local P = ncs.component("P", { %s x = 0 })
local all, res = ncs.query{ P }, ncs.resource("res", { total = 0 })
local function step() return %d end
ncs.startup("fill", function() ncs.spawn_many(%d, { P }) end)
ncs.system("loop", function() for _, p in all:iter() do p.x = p.x + step() end end)
ncs.system("pass", { P }, function(_, p) res.total = res.total + 1 p.x = p.x + step() * math.min(res.total, 1) end)
ncs.system("show", function() local sum = 0 for _, p in all:iter() do sum = sum + p.x end print(sum / all:count()) end)`
	disk, out := fstest.MapFS{}, &strings.Builder{}
	var game *runtime.Runtime
	var err error
	for i, fields := range []string{"", "", "before = ncs.u8(1),"} {
		disk["main.lua"] = &fstest.MapFile{Data: fmt.Appendf(nil, script, fields, []int{1, 10, 100}[i], 3*jit.HotAfter)}
		if i == 0 {
			game, err = runtime.Open(t.Context(), runtime.Options{Script: "main.lua", FS: disk, Stdout: out, Log: func(runtime.Message) {}})
		} else {
			_, err = game.Reload()
		}
		if err != nil || game.Step() != nil || game.Step() != nil {
			t.Fatal(err, out)
		}
	}
	if game.Close(); out.String() != "2\n4\n24\n44\n244\n444\n" {
		t.Errorf("it printed %q", out)
	}
}

func TestCompilingIsNotExponentialInTheNestingOfLoops(t *testing.T) {
	for name, loop := range map[string]string{
		"counted":           "for i# = 1, a.n do local v# = a.y + i# a.y = v#",
		"carrying a number": "local v# = 0 while v# < a.n do v#, sum = v# + 1, sum + v#",
		"changing a kind":   "local v# for i# = 1, a.n do a.y = v# or 1 v# = i#",
		"over a table":      "for _, v# in ipairs(STATS[a.kind].list) do sum = sum + v#",
		"with a branch":     "for i# = 1, a.n do if a.y > i# then break end sum = sum + 1",
	} {
		// Allocations stand in for time, which a busy machine would blur.
		cost := func(depth int) float64 {
			body := "local sum = 0\n"
			for i := range depth {
				body += strings.ReplaceAll(loop, "#", fmt.Sprint(i)) + "\n"
			}
			script := perEntity(body + strings.Repeat("end ", depth) + "a.x = sum")
			return testing.AllocsPerRun(1, func() {
				game, _ := open(t, script, oneThread)
				defer game.Close()
				if all := game.Explain(); all[len(all)-1].Mode != "vector" {
					t.Errorf("%s, %d deep: %+v", name, depth, all[len(all)-1].Notes)
				}
			})
		}
		base := cost(0)
		if small, large := cost(8)-base, cost(16)-base; large > 6*small {
			t.Errorf("%s: %v allocations at 8 levels, and %v at 16", name, small, large)
		}
	}
}

// A collection stops every goroutine, so this meets the timeout or hangs if a loop never returns to Go.
func TestAnEndlessPassLetsTheCollectorAndAnInterruptIn(t *testing.T) {
	for _, loop := range []string{`while a.n == 3 do a.y = a.y + 1 end`, `while a.n == 3 do up = up + 1 a.y = up end`} {
		for _, threads := range []string{"threads=1", "threads=2"} {
			ctx, interrupt := context.WithCancel(t.Context())
			game, err := runtime.Open(ctx, runtime.Options{
				Script: "main.lua", FS: fstest.MapFS{"main.lua": {Data: []byte(perEntity(loop))}}, Stdout: io.Discard, Set: []string{threads, "timeout=1m"},
			})
			if err != nil {
				t.Fatal(err)
			}
			time.AfterFunc(50*time.Millisecond, func() {
				goruntime.GC()
				interrupt()
			})
			if err := game.Step(); err == nil || !strings.Contains(err.Error(), "interrupted") {
				t.Errorf("%s, %s: %v", loop, threads, err)
			}
			game.Close()
		}
	}
}
