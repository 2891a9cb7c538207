package luabind_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"strings"
	"testing/fstest"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/luabind"
)

func files(source string) fs.FS { return fstest.MapFS{"game.lua": {Data: []byte(source)}} }

// start puts a script in force, and runs its startups.
func start(simulation *luabind.Simulation, options luabind.Options) *luabind.Script {
	script, err := luabind.Load(options)
	if err != nil {
		log.Fatal(err)
	}
	migration, err := script.Prepare(simulation)
	if err != nil {
		log.Fatal(err)
	}
	migration.Commit()
	if err := script.Start(); err != nil {
		log.Fatal(err)
	}
	return script
}

// A program with a world and a loop of its own lets a script move its entities.
func Example() {
	type Position struct{ X float64 }
	world := ecs.NewWorld()
	positions, _ := ecs.Register[Position](world)
	ship, _ := world.Spawn(positions.Value(Position{X: 10}))

	script, err := luabind.Load(luabind.Options{Path: "game.lua", FS: files(`
		local Position = ncs.component("Position", { x = 0 })
		ncs.system("wrap", { Position, after = "move" }, function(e, p) p.x = p.x % 12 end)
		ncs.system("move", { Position }, function(e, p) p.x = p.x + 1 end)`)})
	if err != nil {
		log.Fatal(err)
	}
	defer script.Close()
	simulation := luabind.NewSimulation(world, 1)
	migration, err := script.Prepare(simulation)
	if err != nil {
		log.Fatal(err)
	}
	migration.Commit()
	systems, err := script.Schedule()
	if err != nil {
		log.Fatal(err)
	}

	for range 3 {
		simulation.BeginTick()
		for _, system := range systems {
			if _, err := system.Run(); err != nil {
				log.Fatal(err)
			}
		}
		simulation.EndTick()
	}
	position, _ := positions.Get(ship)
	fmt.Println(systems[0].Name, systems[1].Name, position.X)
	// Output: move wrap 1
}

// A fault names its line and its system, and the loop may go on.
func ExampleError() {
	simulation := luabind.NewSimulation(ecs.NewWorld(), 1)
	script := start(simulation, luabind.Options{Path: "game.lua", FS: files(`ncs.system("aim", function() error("no target") end)`)})
	defer script.Close()

	simulation.BeginTick()
	_, err := script.Systems()[0].Run()
	simulation.EndTick()
	if fault, ok := errors.AsType[*luabind.Error](err); ok {
		fmt.Println(fault.Position, fault.System, fault.Message)
	}
	// Output: game.lua:1 system "aim" no target
}

// A second script that is committed to the same simulation is a reload.
func ExampleScript_Prepare() {
	simulation := luabind.NewSimulation(ecs.NewWorld(), 1)
	start(simulation, luabind.Options{Path: "game.lua", FS: files(`
		local score = ncs.resource("score", { points = 0 })
		ncs.startup("begin", function() score.points = 5 end)`)})

	next, err := luabind.Load(luabind.Options{Path: "game.lua", FS: files(`ncs.resource("score", { points = 0, lives = 3 })`)})
	if err != nil {
		log.Fatal(err)
	}
	defer next.Close()
	migration, err := next.Prepare(simulation)
	if err != nil {
		log.Fatal(err) // the old script is still in force
	}
	fmt.Println(migration.Commit())
	fmt.Println(simulation.Resource("score"))
	// Output:
	// [resource score takes the new default of "lives"]
	// map[lives:3 points:5] <nil>
}

// A module is a gopher-lua loader, and State gives the rest of gopher-lua's API.
func ExampleOptions_modules() {
	loader := func(l *lua.LState) int {
		l.Push(l.SetFuncs(l.NewTable(), map[string]lua.LGFunction{"shout": func(l *lua.LState) int {
			l.Push(lua.LString(strings.ToUpper(l.CheckString(1))))
			return 1
		}}))
		return 1
	}
	script, err := luabind.Load(luabind.Options{
		Path: "game.lua", FS: files(`title = require("text").shout("orcs")`),
		Modules: map[string]lua.LGFunction{"text": loader},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer script.Close()
	fmt.Println(script.State().GetGlobal("title"))
	// Output: ORCS
}
