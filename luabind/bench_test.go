package luabind

import (
	"fmt"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

const (
	benchEntities = 100_000
	moveFunction  = `function(e, pos, vel)
		pos.x = pos.x + vel.x * ncs.dt
		pos.y = pos.y + vel.y * ncs.dt
	end`
)

func movers(b *testing.B, count int, rest string) *game {
	g := newGame(b)
	g.options.NoCompile = true
	return g.reload(fmt.Sprintf(`
		local Position, Velocity = ncs.component("Position", { x = 0, y = 0 }), ncs.component("Velocity", { x = 0, y = 0 })
		ncs.startup("spawn", function() ncs.spawn_many(%d, { Position{ x = 0.5, y = 0.5 }, Velocity{ x = 1.5, y = -2 } }) end)
		%s`, count, rest))
}

func reportPerEntity(b *testing.B, count int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/entity")
}

// BenchmarkInterpretedMove sets this package's views beside the usual way of
// binding Go data to gopher-lua.
func BenchmarkInterpretedMove(b *testing.B) {
	b.Run("views", func(b *testing.B) {
		g := movers(b, benchEntities, `ncs.system("move", { Position, Velocity }, `+moveFunction+`)`)
		for b.Loop() {
			g.step(1)
		}
		reportPerEntity(b, benchEntities)
	})
	b.Run("fresh_userdata", func(b *testing.B) { benchmarkPlainUserdata(b, false) })
	b.Run("reused_userdata", func(b *testing.B) { benchmarkPlainUserdata(b, true) })
}

type vector struct{ x, y float64 }

func vectorMetatable(state *lua.LState) *lua.LTable {
	field := func(l *lua.LState) *float64 {
		v := l.CheckUserData(1).Value.(*vector)
		switch l.CheckString(2) {
		case "x":
			return &v.x
		case "y":
			return &v.y
		}
		l.ArgError(2, "no such field")
		return nil
	}
	return state.SetFuncs(state.NewTable(), map[string]lua.LGFunction{
		"__index":    func(l *lua.LState) int { l.Push(lua.LNumber(*field(l))); return 1 },
		"__newindex": func(l *lua.LState) int { *field(l) = float64(l.CheckNumber(3)); return 0 },
	})
}

// benchmarkPlainUserdata with reuse is the quicker binding, in which a view that
// a script keeps would change its entity.
func benchmarkPlainUserdata(b *testing.B, reuse bool) {
	state := lua.NewState()
	defer state.Close()
	if err := state.DoString(`ncs = { dt = 1 / 60 } return ` + moveFunction); err != nil {
		b.Fatal(err)
	}
	move, metatable := lua.P{Fn: state.Get(-1), Protect: true}, vectorMetatable(state)
	var views [2]*lua.LUserData
	wrap := func(slot int, v *vector) *lua.LUserData {
		if views[slot] == nil || !reuse {
			views[slot] = state.NewUserData()
		}
		views[slot].Value, views[slot].Metatable = v, metatable
		return views[slot]
	}
	positions, velocities := make([]vector, benchEntities), make([]vector, benchEntities)
	for i := range positions {
		positions[i], velocities[i] = vector{0.5, 0.5}, vector{1.5, -2}
	}
	for b.Loop() {
		for i := range positions {
			if err := state.CallByParam(move, lua.LNumber(i), wrap(0, &positions[i]), wrap(1, &velocities[i])); err != nil {
				b.Fatal(err)
			}
		}
	}
	reportPerEntity(b, benchEntities)
}

func BenchmarkHash(b *testing.B) {
	const count = 10_000_000
	g := movers(b, count, "")
	for b.Loop() {
		g.world.Hash()
	}
	reportPerEntity(b, count)
}

// BenchmarkSpawnAndLookUp should cost about the same for each spawn at either size.
func BenchmarkSpawnAndLookUp(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				movers(b, 0, fmt.Sprintf(`local s = ncs.space("s", { Position, cell = 4 })
					ncs.startup("scatter", function()
						for _ = 1, %d do
							local x, y = math.random() * 2000, math.random() * 2000
							if s:count(x, y, 1) == 0 then ncs.spawn(Position{ x = x, y = y }) end
						end
					end)`, count))
			}
			reportPerEntity(b, count)
		})
	}
}
