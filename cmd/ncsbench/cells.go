package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/runtime"
)

// The Go twins draw the scripts' random numbers, so that both do the very same work.
const cellsSeed = 1

// playCells starts a script of bench/cells. finish stops the command unless it prints want as it ends.
func playCells(name string, params ...string) (lua game, finish func(want float64)) {
	var printed strings.Builder
	lua = game{must(runtime.Open(context.Background(), runtime.Options{
		Script: name, FS: fstest.MapFS{name: {Data: []byte(source("bench/cells/" + name))}},
		Set: []string{"threads=1", fmt.Sprint("seed=", cellsSeed)}, Params: params, Stdout: &printed,
	}))}
	check(lua.Start())
	return lua, func(want float64) {
		check(lua.Shutdown())
		if got := must(strconv.ParseFloat(strings.TrimSpace(printed.String()), 64)); got != want {
			check(fmt.Errorf("the checksum of %s is %v in Lua and %v in Go", name, got, want))
		}
		lua.Close()
	}
}

func checksum[T any](cells []T, size int, weight func(T) int) (sum float64) {
	for i, cell := range cells {
		sum += float64(weight(cell) * (i%size + 3*(i/size)))
	}
	return sum
}

const townSize, townRadius, townContent = 100, 2, 8

type resident struct {
	id    ecs.Entity
	x, y  int
	group uint8
	happy bool
}

func (r *resident) settle(town []uint8, pass keyed.Key) {
	key := pass.With(uint64(r.id))
	for draw := uint64(0); ; draw += 2 {
		if r.x, r.y = int(key.Float(draw)*townSize), int(key.Float(draw+1)*townSize); town[r.y*townSize+r.x] == 0 {
			town[r.y*townSize+r.x] = r.group
			return
		}
	}
}

func segregate(residents []resident, town []uint8, pass keyed.Key) {
	for i := range residents {
		r, same := &residents[i], -1
		for y := max(r.y-townRadius, 0); y <= min(r.y+townRadius, townSize-1); y++ {
			for x := max(r.x-townRadius, 0); x <= min(r.x+townRadius, townSize-1); x++ {
				if town[y*townSize+x] == r.group {
					same++
				}
			}
		}
		if r.happy = same >= townContent; !r.happy {
			old := r.y*townSize + r.x
			r.settle(town, pass)
			town[old] = 0
		}
	}
}

func schellingOnCells() {
	lua, finish := playCells("schelling.lua")
	ids, town := lua.store("Agent").Table().Entities(), make([]uint8, townSize*townSize)
	residents, tick := make([]resident, len(ids)), uint64(0)
	for i, id := range ids {
		residents[i] = resident{id: id, group: uint8(1 + 2*i/len(ids))}
		residents[i].settle(town, keyed.ForCall(cellsSeed, 0, "startup populate").With(1))
	}
	contest(len(ids), 2, timed("Go", func() {
		tick++
		segregate(residents, town, keyed.ForCall(cellsSeed, tick, "step").With(1))
	}), lua.as("Lua"))
	finish(checksum(town, townSize, func(group uint8) int { return int(group) }))
}

const (
	bare = iota
	green
	lit
	burning
	burnt
)

type forest struct {
	size  int
	cells []uint8
	// With tracksFront, front lists the cells that were lit.
	tracksFront  bool
	front, spare [][2]int
}

func (f *forest) ignite(x, y int) {
	if uint(x) < uint(f.size) && uint(y) < uint(f.size) && f.cells[y*f.size+x] == green {
		if f.cells[y*f.size+x] = lit; f.tracksFront {
			f.front = append(f.front, [2]int{x, y})
		}
	}
}

func (f *forest) burn(x, y int) {
	f.ignite(x+1, y)
	f.ignite(x-1, y)
	f.ignite(x, y+1)
	f.ignite(x, y-1)
	f.cells[y*f.size+x] = burnt
}

func (f *forest) spread() {
	if f.tracksFront {
		f.front, f.spare = f.spare[:0], f.front
		for _, cell := range f.spare {
			f.burn(cell[0], cell[1])
		}
		return
	}
	for i, state := range f.cells {
		if state == lit {
			f.cells[i] = burning
		}
	}
	for y := range f.size {
		for x, state := range f.cells[y*f.size:][:f.size] {
			if state == burning {
				f.burn(x, y)
			}
		}
	}
}

func fireOnCells(front bool) {
	size := max(scaled(500), 20)
	lua, finish := playCells("fire.lua", fmt.Sprint("size=", size), fmt.Sprint("front=", front))
	f, key := &forest{size: size, cells: make([]uint8, size*size), tracksFront: front}, keyed.ForCall(cellsSeed, 0, "startup plant")
	for i := range f.cells {
		if key.Float(uint64(i)) < 0.9 {
			f.cells[i] = green
		}
	}
	for y := range size {
		f.ignite(0, y)
	}
	visits := size * size
	if front {
		visits = len(f.front) // which stays about that long
	}
	contest(visits, 14, timed("Go", f.spread), lua.as("Lua"))
	finish(checksum(f.cells, size, func(state uint8) int { return int(state / burnt) }))
}

func diffuse(now, next []float64, size int) {
	for y := 1; y < size-1; y++ {
		above, row, below, out := now[(y-1)*size:][:size], now[y*size:][:size], now[(y+1)*size:][:size], next[y*size:][:size]
		for x := 1; x < size-1; x++ {
			out[x] = row[x] + float64(0.2*(above[x]+below[x]+row[x-1]+row[x+1]-float64(4*row[x])))
		}
	}
}

func heatOnCells() {
	size := max(scaled(256), 8)
	lua, finish := playCells("heat.lua", fmt.Sprint("size=", size))
	even, odd := make([]float64, size*size), make([]float64, size*size)
	for i := range even {
		even[i] = float64((i%size*7 + i/size*13) % 100)
	}
	now, next := even, odd
	contest(size*size, 10, timed("Go", func() {
		diffuse(now, next, size)
		now, next = next, now
	}), lua.as("Lua"))
	sum := 0.0
	for i := range even {
		sum = sum + even[i] + odd[i]
	}
	finish(sum)
}

// costs times searches from a script on each map, without costs and with them.
func costs() {
	folder, searches := *mapFolder, scaled(50)
	if folder == "" {
		folder = filepath.Join(*scripts, "maps")
	}
	for _, file := range must(filepath.Glob(filepath.Join(folder, "*.map"))) {
		files := fstest.MapFS{"main.lua": {Data: []byte(source("bench/cells/routes.lua"))}, "level.map": {Data: must(os.ReadFile(file))}}
		options := runtime.Options{Script: "main.lua", FS: files}
		plain, weighted := play("", options, "searches", searches), play("", options, "searches", searches, "costs", true)
		contest(searches, 1, plain.as(filepath.Base(file)), weighted.as("  with costs"))
		plain.Close()
		weighted.Close()
	}
}
