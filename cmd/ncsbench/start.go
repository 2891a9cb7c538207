package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// start compares filling 10M entities, each side in a fresh process.
func start() {
	peaks := map[string]string{}
	process := func(name, side string) contender {
		return contender{name, func(int) (took time.Duration) {
			var peak string
			must(fmt.Sscan(runChild(side), &took, &peak))
			peaks[side] = peak
			return took
		}}
	}
	contest(scaled(10*million), 1, process("Go, filling slices", "go"), process("Lua, load and startup", "lua"))
	fmt.Printf("  peak memory in KiB: Go %s; Lua, with 20 ticks, %s\n", peaks["go"], peaks["lua"])
}

// runChild runs this command again with -child, and returns what it printed.
func runChild(part string) string {
	return string(must(exec.Command(must(os.Executable()), "-scripts", *scripts, "-shrink", fmt.Sprint(*shrink), "-child", part).Output()))
}

var filled herd

// fill prints the nanoseconds that one side takes, and its peak memory.
func fill(side string) {
	size, began := scaled(10*million), time.Now()
	var took time.Duration
	if side == "lua" {
		lua := steering(runtime.Options{}, size, scaled(100*thousand))
		took = time.Since(began)
		lua.as("").run(20)
	} else {
		random := rand.NewPCG(1, 2)
		next := func() float64 { return float64(random.Uint64()>>11)*0x1p-53*20 - 10 }
		filled = herd{make([]vector, size), make([]vector, size), make([]vector, size)}
		for i := range size {
			filled.positions[i], filled.velocities[i], filled.goals[i] = vector{next(), next()}, vector{next(), next()}, vector{next(), next()}
		}
		took = time.Since(began)
	}
	fmt.Println(int64(took), peakMemory())
}

// peakMemory is the most that this process has held, in KiB.
func peakMemory() string {
	status, _ := os.ReadFile("/proc/self/status") // only Linux has it
	if found := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); found != nil {
		return string(found[1])
	}
	return "unknown"
}
