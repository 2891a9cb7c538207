package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/runtime"
)

// dt is ncs.dt at the default tick rate.
const dt = 1.0 / 60

type vector struct{ x, y float64 }

type game struct{ *runtime.Runtime }

func source(name string) string { return string(must(os.ReadFile(filepath.Join(*scripts, name)))) }

// play starts a script on one thread, unless the options say otherwise, and with no config file.
func play(script string, options runtime.Options, params ...any) game {
	if options.FS == nil {
		options.Script, options.FS = "main.lua", fstest.MapFS{"main.lua": {Data: []byte(script)}}
	}
	options.Set, options.Stdout = append([]string{"threads=1"}, options.Set...), io.Discard
	for i := 0; i < len(params); i += 2 {
		options.Params = append(options.Params, fmt.Sprintf("%v=%v", params[i], params[i+1]))
	}
	g := game{must(runtime.Open(context.Background(), options))}
	check(g.Start())
	return g
}

func (g game) as(name string) contender { return timed(name, func() { check(g.Step()) }) }

// store returns a component's columns. The workloads keep each in one table.
func (g game) store(component string) *ecs.Store { return g.World().Component(component).Stores()[0] }

func (g game) floats(component, field string) []float64 {
	store := g.store(component)
	return ecs.Column[float64](store, must(store.Component().FieldNumber(field)))
}

// vectors copies a component's x and y, so that Go starts from the script's own data.
func (g game) vectors(component string) []vector {
	xs, ys := g.floats(component, "x"), g.floats(component, "y")
	vectors := make([]vector, len(xs))
	for i := range vectors {
		vectors[i] = vector{xs[i], ys[i]}
	}
	return vectors
}

// finish stops the command unless the script and Go did the same work.
func (g game) finish(component string, want []vector) {
	for i, got := range g.vectors(component) {
		if got != want[i] {
			check(fmt.Errorf("%s of row %d is %v in Lua and %v in Go", component, i, got, want[i]))
		}
	}
	g.Close()
}
