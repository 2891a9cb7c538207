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
			out := must(exec.Command(must(os.Executable()), "-scripts", *scripts, "-shrink", fmt.Sprint(*shrink), "-child", side).Output())
			var peak string
			must(fmt.Sscan(string(out), &took, &peak))
			peaks[side] = peak
			return took
		}}
	}
	contest(scaled(10*million), 1, process("Go, filling slices", "go"), process("Lua, load and startup", "lua"))
	fmt.Printf("  peak memory in KiB: Go %s; Lua, with 20 ticks, %s\n", peaks["go"], peaks["lua"])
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
	peak := "unknown"
	status, _ := os.ReadFile("/proc/self/status") // only Linux has it
	if found := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); found != nil {
		peak = string(found[1])
	}
	fmt.Println(int64(took), peak)
}
