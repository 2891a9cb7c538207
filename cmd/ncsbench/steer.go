package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/runtime"
)

// herd is the steer workload written by hand.
type herd struct{ positions, velocities, goals []vector }

func herdOf(g game) herd {
	return herd{g.vectors("Position"), g.vectors("Velocity"), g.vectors("Goal")}
}

// steer visits the listed entities through an index, or every row if there is no list.
// One loop serves both, since Go would not inline its body as a function.
func (h herd) steer(entities, rows []uint32) {
	const speed, topSpeed = 5, 4
	count := len(h.positions)
	if entities != nil {
		count = len(entities)
	}
	for i := range count {
		if entities != nil {
			i = int(rows[entities[i]])
		}
		pos, vel, goal := &h.positions[i], &h.velocities[i], &h.goals[i]
		dx, dy := goal.x-pos.x, goal.y-pos.y
		if d := length(dx, dy); d < 1 {
			goal.x, goal.y = -goal.x, -goal.y
		} else {
			vel.x += float64((float64(dx/d*speed) - vel.x) * 0.1)
			vel.y += float64((float64(dy/d*speed) - vel.y) * 0.1)
			if now := length(vel.x, vel.y); now > topSpeed {
				scale := topSpeed / now
				vel.x, vel.y = vel.x*scale, vel.y*scale
			}
		}
		pos.x += float64(vel.x * dt)
		pos.y += float64(vel.y * dt)
	}
}

func length(x, y float64) float64 { return math.Sqrt(float64(x*x) + float64(y*y)) }

func steering(options runtime.Options, size, active int) game {
	return play(source("bench/steer.lua"), options, "n", size, "active", active)
}

func steerDense() {
	size := scaled(100 * thousand)
	lua, portable := steering(runtime.Options{}, size, 0), steering(runtime.Options{NoSIMD: true}, size, 0)
	h := herdOf(lua)
	contenders := []contender{timed("Go", func() { h.steer(nil, nil) }), lua.as("Lua"), portable.as("Lua, --no-simd")}
	contest(size, 30, withLuaJIT(contenders, "steer", h.positions, h.velocities, h.goals)...)
	lua.finish("Position", h.positions)
	portable.finish("Position", h.positions)
}

// steerScattered gives both sides the members in the order that the script's
// sample leaves them, which ascends, and then in no order. A sorted arena may
// arrange them as it likes.
func steerScattered(active int, sorted bool) {
	size, active := scaled(10*million), scaled(active)
	lua := steering(runtime.Options{Set: []string{fmt.Sprint("arenas.moving.sorted=", sorted)}}, size, active)
	h, rows, moving := herdOf(lua), make([]uint32, size), lua.Arena("moving")
	for row, e := range lua.store("Position").Table().Entities() {
		rows[e.Index()] = uint32(row)
	}
	members := moving.AppendTo(nil)
	race := func(goName, luaName string) {
		var entities []uint32
		moving.Clear()
		for _, e := range members {
			entities = append(entities, e.Index())
			moving.Register(e)
		}
		contest(active, max(1, scaled(500*thousand)/active), timed(goName, func() { h.steer(entities, rows) }), lua.as(luaName))
	}
	name := "Lua, sorted arena"
	if !sorted {
		name = "Lua, the same order"
		race("Go, ascending list", name)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	race("Go, shuffled list", name)
	lua.finish("Position", h.positions)
}

func steerThreads() {
	size := scaled(million)
	one, two := steering(runtime.Options{}, size, 0), steering(runtime.Options{Set: []string{"threads=2"}}, size, 0)
	contest(size, 10, two.as("Lua, two threads"), one.as("Lua, one thread"))
	two.finish("Position", one.vectors("Position"))
	one.Close()
}

// steerWith is the steer script with one more line at the start of its system.
func steerWith(line string, options runtime.Options, size int) game {
	const start = "  local dx, dy ="
	return play("local noted = {}\n"+strings.Replace(source("bench/steer.lua"), start, line+"\n"+start, 1), options, "n", size)
}

func rareExits() {
	size := max(scaled(100*thousand), thousand) // enough for some to exit
	rarely := func(statement string) game {
		return steerWith("if random() < 0.001 then "+statement+" end", runtime.Options{}, size)
	}
	plain, inserting, exiting := steering(runtime.Options{}, size, 0), rarely("table.insert(noted, e)"), rarely("rawset(noted, #noted + 1, e)")
	contest(size, 20, plain.as("Lua, plain"), inserting.as("Lua, 0.1% table.insert"), exiting.as("Lua, 0.1% exit"))
	inserting.finish("Position", plain.vectors("Position"))
	exiting.checkExits()
	exiting.finish("Position", plain.vectors("Position"))
	plain.Close()
}

// checkExits stops the command if the line that should be a side exit has compiled.
// It goes by that line's count: the report's leaves out exits that scalar code finishes.
func (g game) checkExits() {
	taken := func(note runtime.Note) bool { return note.Exits > 0 && strings.Contains(note.Reason, "rawset") }
	if !slices.ContainsFunc(g.Explain()[0].Notes, taken) {
		check(errors.New("no entity took the side exit that was to be measured"))
	}
}

func allExits() {
	// The condition keeps the compiler from seeing that every entity exits.
	const line = `if e > 0 then rawset(noted, "last", e) end`
	size := scaled(10 * thousand)
	interpreted, exiting := steerWith(line, runtime.Options{NoCompile: true}, size), steerWith(line, runtime.Options{}, size)
	contest(size, 2, interpreted.as("Lua, --no-compile"), exiting.as("Lua, all exit"))
	exiting.checkExits()
	exiting.finish("Position", interpreted.vectors("Position"))
	interpreted.Close()
}
