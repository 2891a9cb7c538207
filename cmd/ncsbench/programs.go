package main

import (
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	otherBinary = flag.String("other", "", "another ncsrun to time beside this one, in the everyday and plain workloads")
	onlyProgram = flag.String("program", "", "a regular expression that picks among their programs")
)

// A rival runs a program as a whole process.
type rival struct {
	name    string
	command []string // before the program's own arguments
	after   []string
	// approximates says that it has other random numbers, and so other output.
	approximates bool
}

// headerCommand finds how to run an everyday program, in its opening comment.
var headerCommand = regexp.MustCompile(`(?m)^-- ncsrun (\S+) --ticks (\d+)([^(\n]*)`)

func everyday() {
	folder := filepath.Join(*scripts, "bench", "everyday")
	var programs [][]string
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*.lua"))) {
		for _, header := range headerCommand.FindAllStringSubmatch(string(must(os.ReadFile(path))), -1) {
			ticks := strconv.Itoa(scaled(must(strconv.Atoi(header[2]))))
			programs = append(programs, append([]string{header[1], "--ticks", ticks}, strings.Fields(header[3])...))
		}
	}
	race(folder, programs, nil, rival{name: "LuaJIT", command: []string{"luajit", "../luajit/everyday.lua"}, approximates: true})
}

func plain() {
	folder := filepath.Join(*scripts, "bench", "plain")
	var programs [][]string
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*.lua"))) {
		programs = append(programs, []string{filepath.Base(path)})
	}
	// Their sizes are fixed, so a quick look runs fewer of them.
	race(folder, programs[:scaled(len(programs))], []string{"--ticks", "0"},
		rival{name: "lua5.1", command: []string{"lua5.1"}}, rival{name: "LuaJIT", command: []string{"luajit"}})
}

// race builds ncsrun, and prints its median time for each program beside those
// of the others that are installed, with each one's time as a multiple of ncsrun's.
func race(folder string, programs [][]string, flags []string, others ...rival) {
	built := must(os.MkdirTemp("", "ncsbench"))
	defer os.RemoveAll(built)
	build := exec.Command("go", "build", "-o", built, "github.com/ncsrun/ncs/cmd/ncsrun")
	build.Stderr = os.Stderr
	check(build.Run())
	flags = append(flags, "--quiet", "--set", "threads=1")
	rivals := []rival{{name: "ncsrun", command: []string{filepath.Join(built, "ncsrun")}, after: flags}}
	if *otherBinary != "" {
		rivals = append(rivals, rival{name: "other", command: []string{must(filepath.Abs(must(exec.LookPath(*otherBinary))))}, after: flags})
	}
	for _, other := range others {
		if _, err := exec.LookPath(other.command[0]); err != nil {
			fmt.Printf("  (%s is not installed)\n", other.command[0])
			continue
		}
		rivals = append(rivals, other)
	}

	wanted, logs, count := must(regexp.Compile(*onlyProgram)), make([]float64, len(rivals)), 0.0
	for _, program := range programs {
		name := strings.Join(program, " ")
		if !wanted.MatchString(name) {
			continue
		}
		fmt.Printf("  %-42s", name)
		seconds := timeInTurns(folder, program, rivals)
		for i, r := range rivals {
			fmt.Printf("  %s %6.3f s %5.2f", r.name, seconds[i], seconds[i]/seconds[0])
			logs[i] += math.Log(seconds[i] / seconds[0])
		}
		fmt.Println()
		count++
	}
	fmt.Printf("  %-42s", "geometric mean")
	for i, r := range rivals {
		fmt.Printf("  %s %14.2f", r.name, math.Exp(logs[i]/max(count, 1)))
	}
	fmt.Println()
}

// timeInTurns returns each rival's median seconds, and fails if their outputs differ.
func timeInTurns(folder string, program []string, rivals []rival) []float64 {
	const roundsForEachRun = 7 // a process takes far longer than other contenders
	times := make([][]float64, len(rivals))
	for range max(1, *rounds/roundsForEachRun) {
		var expected string
		for i, r := range rivals {
			command := exec.Command(r.command[0], slices.Concat(r.command[1:], program, r.after)...)
			command.Dir, command.Stderr = folder, os.Stderr
			began := time.Now()
			output := strings.ReplaceAll(string(must(command.Output())), "\r\n", "\n")
			times[i] = append(times[i], time.Since(began).Seconds())
			if i == 0 {
				expected = output
			} else if output != expected && !r.approximates {
				check(fmt.Errorf("%s prints %q in ncsrun, but %q in %s", program[0], expected, output, r.name))
			}
		}
	}
	medians := make([]float64, len(rivals))
	for i := range rivals {
		medians[i] = percentile(times[i], 50)
	}
	return medians
}
