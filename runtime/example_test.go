package runtime_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/runtime"
)

// files stands in for an embed.FS.
func files(script string) fstest.MapFS { return fstest.MapFS{"main.lua": {Data: []byte(script)}} }

func check(err error) {
	if err != nil {
		log.Fatal(runtime.Describe(err))
	}
}

// A host loads a script from a folder and steps it from its own loop.
func Example() {
	game, err := runtime.Open(context.Background(), runtime.Options{Script: "testdata/countdown.lua", Params: []string{"from=3"}})
	check(err)
	defer game.Close()
	for stopped := false; !stopped; _, stopped = game.Stopped() {
		check(game.Step())
	}
	check(game.Shutdown())
	// Output:
	// 3
	// 2
	// 1
	// lift-off
}

// Scripts, their modules and config.yaml can all be built into the program.
func ExampleOpen_embedded() {
	game, err := runtime.Open(context.Background(), runtime.Options{Script: "game/main.lua", FS: fstest.MapFS{
		"game/main.lua":    {Data: []byte(`print(require("words").hello, ncs.param("name", "world"))`)},
		"game/words.lua":   {Data: []byte(`return { hello = "Hello" }`)},
		"game/config.yaml": {Data: []byte(`params: { name: Go }`)},
	}})
	check(err)
	game.Close()
	// Output: Hello	Go
}

// A Go system runs in the script's schedule, on the script's components.
func ExampleSystem() {
	type Position struct{ X, Y float64 }
	var positions *ecs.Typed[Position]
	var falling *ecs.Query
	game, err := runtime.Open(context.Background(), runtime.Options{
		Script: "main.lua",
		FS: files(`
			local Position = ncs.component("Position", { x = 0, y = 0 })
			ncs.startup("spawn", function() ncs.spawn(Position{ x = 1, y = 10 }) end)
			ncs.system("show", { Position, after = "gravity" }, function(e, pos) print(pos.x, pos.y) end)`),
		Setup: func(world *ecs.World) (err error) {
			if positions, err = ecs.Register[Position](world); err == nil {
				falling = world.Query(ecs.Filter{With: []*ecs.Component{positions.Component}})
			}
			return err
		},
		Systems: []runtime.System{{Name: "gravity", Run: func(*runtime.Runtime) error {
			height := ecs.FieldOf[float64](positions.Component, "y")
			for span := range falling.All(0) {
				heights := height.Write(span)
				for i := range heights {
					heights[i]--
				}
			}
			return nil
		}}},
	})
	check(err)
	defer game.Close()
	check(game.Start())
	_, err = game.World().Spawn(positions.Value(Position{X: 2, Y: 20}))
	check(err)
	check(game.Step())
	fmt.Println(game.Report().Systems[0].Mode)
	// Output:
	// 1	9
	// 2	19
	// native
}

// A struct can also be a view of a component that the script has declared.
func ExampleRuntime_World() {
	game, err := runtime.Open(context.Background(), runtime.Options{Script: "main.lua", FS: files(`
		local Health = ncs.component("Health", { hp = 100 })
		local wounded = ncs.arena("wounded", {})
		ncs.startup("spawn", function() wounded:register_active(ncs.spawn(Health{ hp = 40 })) end)`)})
	check(err)
	defer game.Close()
	check(game.Start())

	type Health struct{ HP float64 }
	healths, err := ecs.Register[Health](game.World())
	check(err)
	for e := range game.Arena("wounded").All() {
		fmt.Println(healths.Get(e))
	}
	// Output: {40} true
}

// Events carry news in, and resources carry results out.
func ExampleRuntime_Emit() {
	game, err := runtime.Open(context.Background(), runtime.Options{Script: "main.lua", FS: files(`
		local Coin = ncs.event("Coin", { value = 1 })
		local score = ncs.resource("score", { total = 0 })
		ncs.system("collect", { event = Coin }, function(coin) score.total = score.total + coin.value end)`)})
	check(err)
	defer game.Close()
	check(game.Emit("Coin", map[string]any{"value": 5}))
	check(game.Emit("Coin", nil))
	check(game.Step())
	fmt.Println(game.Resource("score"))
	// Output: map[total:6] <nil>
}

func ExampleFunction() {
	game, err := runtime.Open(context.Background(), runtime.Options{
		Script: "main.lua",
		FS:     files(`ncs.system("greet", function() print(ncs.host.shout("tick", ncs.tick)) end)`),
		Functions: map[string]runtime.Function{"shout": func(arguments ...any) (any, error) {
			return strings.ToUpper(fmt.Sprintf("%v %v!", arguments...)), nil
		}},
	})
	check(err)
	defer game.Close()
	check(game.Run(context.Background(), runtime.Loop{Ticks: 2, Fast: true}))
	// Output:
	// TICK 1!
	// TICK 2!
}

func ExampleRuntime_Reload() {
	const script = `
		local state = ncs.resource("state", { total = 0 })
		ncs.system("add", function() state.total = state.total + STEP print(state.total) end)`
	disk := files("STEP = 1" + script)
	game, err := runtime.Open(context.Background(), runtime.Options{Script: "main.lua", FS: disk})
	check(err)
	defer game.Close()
	for _, edit := range []string{"STEP = 1", "STEP = = 10", "STEP = 10"} {
		disk["main.lua"].Data = []byte(edit + script)
		if _, err := game.Reload(); err != nil {
			fmt.Println("the old code runs on")
		}
		check(game.Step())
	}
	// Output:
	// 1
	// the old code runs on
	// 2
	// 12
}

func ExampleTest() {
	results, err := runtime.Test(context.Background(), runtime.Options{Script: "main.lua", FS: files(`
		ncs.test("time passes", function() ncs.step(2) assert(ncs.tick == 2) end)
		ncs.test("pigs fly", function() error("not yet") end)`)}, nil)
	check(err)
	for result := range results {
		fmt.Println(result.Name, result.Err)
	}
	// Output:
	// time passes <nil>
	// pigs fly main.lua:3: not yet
}
