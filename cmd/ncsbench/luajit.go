package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// withLuaJIT adds the same loop in LuaJIT over FFI arrays, started from the same
// data. The process ends with this one, when its input closes.
func withLuaJIT(contenders []contender, workload string, data ...[]vector) []contender {
	if _, err := exec.LookPath("luajit"); err != nil {
		fmt.Println("  (luajit is not installed)")
		return contenders
	}
	command := exec.Command("luajit", filepath.Join(*scripts, "bench", "luajit", "loops.lua"), workload, fmt.Sprint(len(data[0])))
	command.Stderr = os.Stderr
	in, out := must(command.StdinPipe()), must(command.StdoutPipe())
	check(command.Start())
	for _, vectors := range data {
		xs, ys := make([]float64, len(vectors)), make([]float64, len(vectors))
		for i, v := range vectors {
			xs[i], ys[i] = v.x, v.y
		}
		check(binary.Write(in, binary.NativeEndian, append(xs, ys...)))
	}
	return append(contenders, contender{"LuaJIT, FFI columns", func(ticks int) time.Duration {
		var seconds float64
		must(fmt.Fprintln(in, ticks))
		must(fmt.Fscanln(out, &seconds))
		return time.Duration(seconds * float64(time.Second))
	}})
}
