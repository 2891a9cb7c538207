package main

import (
	"fmt"
	"runtime/debug"

	"github.com/ncsrun/ncs/runtime"
)

// arenas plays one game with each way of knowing who is active.
func arenas() {
	const warmUp, ticks = 60, 60
	size := scaled(10 * million)
	fmt.Printf("  %-6s %-9s %9s %9s %12s %11s %10s %10s\n", "active", "way", "tick ms", "worst ms", "visits/tick", "moves/tick", "world MB", "arena MB")
	for _, share := range []float64{0.001, 0.01, 0.1} {
		for _, way := range []string{"clustered", "hot", "sorted", "bitset", "marker", "flag"} {
			lua := play(source("bench/paths.lua"), runtime.Options{}, "units", size, "active", max(1, int(share*float64(size))), "way", way)
			lua.tickTimes(warmUp)
			before := lua.Report()
			times := lua.tickTimes(ticks)
			after := lua.Report()
			fmt.Printf("  %-6s %-9s %9.2f %9.2f %12d %11d %10.0f %10.2f\n", fmt.Sprint(share*100, "%"), way, percentile(times, 50), percentile(times, 100),
				(after.Systems[1].Visits-before.Systems[1].Visits)/ticks, (after.ArchetypeMoves-before.ArchetypeMoves)/ticks,
				float64(lua.World().Bytes())/million, float64(after.Arenas[0].Bytes)/million)
			lua.Close()
			debug.FreeOSMemory()
		}
	}
}
