// Command ncsbench measures Lua workloads beside the same work written by hand.
// Run it from the root of the repository, with nothing else running:
//
//	go run ./cmd/ncsbench [PATTERN]
//
// PATTERN is a regular expression that picks workloads by name.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"runtime/pprof"
)

var (
	scripts   = flag.String("scripts", "scripts", "the folder of scripts")
	rounds    = flag.Int("rounds", 21, "how many times each contender is timed")
	shrink    = flag.Int("shrink", 1, "divide every size by this, for a quick look")
	profile   = flag.String("cpuprofile", "", "write a CPU profile to this file")
	mapFolder = flag.String("maps", "", "a folder of Moving AI .map files for the costs workload, in place of the scripts' own")
	child     = flag.String("child", "", "used by workloads that need a fresh process: lua, go or rts")
)

const (
	thousand = 1000
	million  = thousand * thousand
)

var workloads = []struct {
	name string
	run  func()
}{
	{"move-100K", func() { move(100 * thousand) }},
	{"move-1M", func() { move(million) }},
	{"steer-100K", steerDense},
	{"steer-scattered", func() { steerScattered(100*thousand, false) }},
	{"steer-sorted-1M", func() { steerScattered(million, true) }},
	{"steer-threads", steerThreads},
	{"exits-rare", rareExits},
	{"exits-all", allExits},
	{"boids", boids},
	{"damage", damage},
	{"clustered-1M", func() { clustered(million, way{"clustered", 1}, way{"clustered", 2}, way{"marker", 1}) }},
	{"clustered-100K", func() { clustered(100*thousand, way{"clustered", 1}, way{"marker", 1}) }},
	{"rts", rts},
	{"start", start},
	{"everyday", everyday},
	{"plain", plain},
	{"cells-schelling", schellingOnCells},
	{"cells-fire", func() { fireOnCells(false) }},
	{"cells-fire-front", func() { fireOnCells(true) }},
	{"cells-heat", heatOnCells},
	{"sprites", sprites},
	{"costs", costs},
	{"arenas", arenas},
}

func main() {
	flag.Parse()
	if *child == "rts" {
		playRTS()
		return
	}
	if *child != "" {
		fill(*child)
		return
	}
	pattern := must(regexp.Compile(flag.Arg(0)))
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	for _, workload := range workloads {
		if pattern.MatchString(workload.name) {
			fmt.Println(workload.name)
			workload.run()
			debug.FreeOSMemory()
		}
	}
}

func scaled(size int) int { return max(1, size / *shrink) }

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "ncsbench:", err)
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
