// Package runtime runs a Lua game inside a Go program: it loads the script and
// its config, orders the systems, steps the world and reloads it live.
//
//	game, err := runtime.Open(ctx, runtime.Options{Script: "game/main.lua"})
//	if err != nil { ... }
//	defer game.Close()
//	for playing {
//		if err := game.Step(); err != nil { ... }
//	}
//
// To do this, use:
//
//	embed the scripts in the binary     Options.FS
//	step from your own loop             Runtime.Step
//	let the runtime keep time           Runtime.Run
//	add systems written in Go           Options.Systems
//	share components with the script    Options.Setup, Runtime.World
//	call Go from Lua                    Options.Functions
//	talk to the script                  Runtime.Emit, Runtime.Resource, Runtime.Arena
//	reload on save, or on demand        Options.Watch, Runtime.Reload
//	save, load and rewind               Runtime.SaveFile, Options.Snapshot, Runtime.Restore, Dump
//	record a run and play it again      Options.Record, Options.Replay, Runtime.Replay
//	look inside                         Runtime.Report, Runtime.Explain, Runtime.Settings, Runtime.Check
//	see and steer it                    Runtime.Inspect, Runtime.WritePNG, Runtime.WritePlots
//	run a script's ncs.test cases       Test
//
// A Runtime belongs to one goroutine at a time. To stop it from another, cancel
// a context: Run's ends the run between ticks, Open's interrupts Lua at once.
package runtime
