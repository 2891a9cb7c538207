package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// tickTimes runs some ticks, and returns the milliseconds of each.
func (g game) tickTimes(ticks int) []float64 {
	times, tick := make([]float64, ticks), g.as("")
	for i := range times {
		times[i] = float64(tick.run(1)) / float64(time.Millisecond)
	}
	return times
}

func rts() {
	size, active := scaled(10*million), scaled(100*thousand)
	open := func(threads string) game {
		return play("", runtime.Options{Script: "rts.lua", FS: os.DirFS(*scripts), Set: []string{threads}}, "units", size, "active", active)
	}
	army, plain := open("threads=1"), steering(runtime.Options{}, size, active)
	army.tickTimes(100) // until the army is under way
	contest(active, 10, plain.as("steer.lua"), army.as("rts.lua"))
	army.Close()
	plain.Close()
	for _, threads := range []string{"threads=1", "threads=0"} {
		army = open(threads)
		times := army.tickTimes(600)
		fmt.Printf("  600 ticks of rts.lua with %s: median %.1f ms, 99th percentile %.1f ms\n", threads, percentile(times, 50), percentile(times, 99))
		army.Close()
	}
}

// arenas plays one game with each way of knowing who is active.
func arenas() {
	const warmUp, ticks = 60, 60
	size := scaled(10 * million)
	fmt.Printf("  %-6s %-7s %9s %9s %12s %11s %10s %10s\n", "active", "way", "tick ms", "worst ms", "visits/tick", "moves/tick", "world MB", "arena MB")
	for _, share := range []float64{0.001, 0.01, 0.1} {
		for _, way := range []string{"hot", "sorted", "bitset", "marker", "flag"} {
			lua := play(source("bench/paths.lua"), runtime.Options{}, "units", size, "active", max(1, int(share*float64(size))), "way", way)
			lua.tickTimes(warmUp)
			before := lua.Report()
			times := lua.tickTimes(ticks)
			after := lua.Report()
			fmt.Printf("  %-6s %-7s %9.2f %9.2f %12d %11d %10.0f %10.2f\n", fmt.Sprint(share*100, "%"), way, percentile(times, 50), percentile(times, 100),
				(after.Systems[1].Visits-before.Systems[1].Visits)/ticks, (after.ArchetypeMoves-before.ArchetypeMoves)/ticks,
				float64(lua.World().Bytes())/million, float64(after.Arenas[0].Bytes)/million)
			lua.Close()
			debug.FreeOSMemory()
		}
	}
}
