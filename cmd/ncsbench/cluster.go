package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// clusterTurns bounds the turns beside cluster.c, each of which fills a world of its own.
const clusterTurns = 5

// A yardstick is scripts/bench/cluster.c, built. It plays the game of paths.lua.
type yardstick struct{ folder, program string }

// buildYardstick returns nil, and says why, if this machine cannot build or run it.
func buildYardstick() *yardstick {
	folder := must(os.MkdirTemp("", "ncsbench"))
	y := &yardstick{folder, filepath.Join(folder, "cluster")}
	err := exec.Command("cc", "-O3", "-mavx2", "-ffp-contract=off", filepath.Join(*scripts, "bench", "cluster.c"), "-o", y.program).Run()
	if err == nil {
		err = exec.Command(y.program, "100", "10", "2").Run()
	}
	if err != nil {
		fmt.Printf("  (cluster.c is skipped: it needs a C compiler, Linux and AVX2: %v)\n", err)
		y.remove()
		return nil
	}
	return y
}

func (y *yardstick) remove() {
	if y != nil {
		check(os.RemoveAll(y.folder))
	}
}

// tick returns the median milliseconds of a tick, or 0 without a yardstick.
func (y *yardstick) tick(units, active int) (milliseconds float64) {
	if y != nil {
		out := must(exec.Command(y.program, fmt.Sprint(units), fmt.Sprint(active), "120").Output())
		must(fmt.Sscan(string(out), &milliseconds))
	}
	return milliseconds
}

// beside shows the median of some times, and that of their ratios to the yardstick's.
func beside(times, yardsticks []float64) string {
	text := fmt.Sprintf("%9.2f ms", percentile(times, 50))
	if percentile(yardsticks, 0) == 0 {
		return text
	}
	ratios := make([]float64, len(times))
	for i := range ratios {
		ratios[i] = times[i] / yardsticks[i]
	}
	return text + fmt.Sprintf("  %6.2f", percentile(ratios, 50))
}

// A way is one manner of playing paths.lua.
type way struct {
	name    string
	threads int
}

// clustered plays paths.lua in turns with cluster.c, which has one thread.
func clustered(active int, ways ...way) {
	const warmUp, ticks = 60, 60
	y := buildYardstick()
	defer y.remove()
	units, active := scaled(10*million), scaled(active)
	games := make([]game, len(ways))
	for i, w := range ways {
		options := runtime.Options{Set: []string{fmt.Sprint("threads=", w.threads)}}
		games[i] = play(source("bench/paths.lua"), options, "units", units, "active", active, "way", w.name)
		games[i].tickTimes(warmUp)
	}
	var yardsticks []float64
	times := make([][]float64, len(ways))
	for range min(*rounds, clusterTurns) {
		yardsticks = append(yardsticks, y.tick(units, active))
		for i, g := range games {
			times[i] = append(times[i], percentile(g.tickTimes(ticks), 50))
		}
	}
	if y != nil {
		fmt.Printf("  %-28s %s\n", "cluster.c", beside(yardsticks, yardsticks))
	}
	for i, w := range ways {
		fmt.Printf("  %-28s %s\n", fmt.Sprintf("Lua, %s, threads=%d", w.name, w.threads), beside(times[i], yardsticks))
		games[i].Close()
	}
	debug.FreeOSMemory()
}

// rts plays 600 ticks of rts.lua in turns with cluster.c. Each turn is a fresh
// process, for the sake of its first tick and its peak memory.
func rts() {
	y := buildYardstick()
	defer y.remove()
	var yardsticks, medians, slow, worst []float64
	var peak string
	for range min(*rounds, 3) {
		yardsticks = append(yardsticks, y.tick(scaled(10*million), scaled(million)))
		var median, p99, most float64
		must(fmt.Sscan(runChild("rts"), &median, &p99, &most, &peak))
		medians, slow, worst = append(medians, median), append(slow, p99/median), append(worst, most/median)
	}
	if y != nil {
		fmt.Printf("  %-28s %s\n", "cluster.c", beside(yardsticks, yardsticks))
	}
	fmt.Printf("  %-28s %s\n", "rts.lua, threads=2", beside(medians, yardsticks))
	fmt.Printf("  99th percentile %.2f medians, worst tick %.2f medians, peak memory %s KiB\n", percentile(slow, 50), percentile(worst, 50), peak)
}

// playRTS prints the median, 99th percentile and worst tick in milliseconds, and the peak memory.
func playRTS() {
	options := runtime.Options{Script: "rts.lua", FS: os.DirFS(*scripts), Set: []string{"threads=2"}}
	times := play("", options, "units", scaled(10*million), "active", scaled(million)).tickTimes(600)
	fmt.Println(percentile(times, 50), percentile(times, 99), percentile(times, 100), peakMemory())
}

// tickTimes runs some ticks, and returns the milliseconds of each.
func (g game) tickTimes(ticks int) []float64 {
	times, tick := make([]float64, ticks), g.as("")
	for i := range times {
		times[i] = float64(tick.run(1)) / float64(time.Millisecond)
	}
	return times
}
