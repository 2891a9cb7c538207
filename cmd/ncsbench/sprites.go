package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/runtime"
)

type spriteFields struct {
	x, y, frame, angle float64
	flip               bool
}

// sprites times the display list against copying the same fields out of the same columns.
func sprites() {
	count := scaled(100_000)
	lua := game{must(runtime.Open(context.Background(), runtime.Options{Script: "main.lua", Params: []string{fmt.Sprint("sprites=", count)}, FS: fstest.MapFS{
		"main.lua":  {Data: []byte(source("bench/display/sprites.lua"))},
		"sheet.png": {Data: must(os.ReadFile(filepath.Join(*scripts, "maps", "colony.png")))},
	}}))}
	defer lua.Close()
	check(lua.Start())
	position, look := lua.store("Position"), lua.store("Look")
	column := func(store *ecs.Store, name string) []float64 {
		return ecs.Column[float64](store, must(store.Component().FieldNumber(name)))
	}
	xs, ys, frames, angles := column(position, "x"), column(position, "y"), column(look, "frame"), column(look, "angle")
	flips, copies := ecs.Column[bool](look, must(look.Component().FieldNumber("flip"))), make([]spriteFields, count)
	contest(count, 10, timed("Go copy", func() { copySprites(copies, xs, ys, frames, angles, flips) }), timed("display list", func() { lua.Display(1024, 576) }))
	items := lua.Display(1024, 576).Items
	for i, want := range copies {
		if len(items) != count || items[i].X != want.x || items[i].Y != want.y || items[i].Index != uint32(want.frame)-1 || items[i].Angle != float32(want.angle) || items[i].Flip != want.flip {
			check(fmt.Errorf("the list has %d items, and differs from the copy at %d", len(items), i))
		}
	}
}

func copySprites(to []spriteFields, xs, ys, frames, angles []float64, flips []bool) {
	xs, ys, frames, angles, flips = xs[:len(to)], ys[:len(to)], frames[:len(to)], angles[:len(to)], flips[:len(to)]
	for i := range to {
		sprite := &to[i]
		sprite.x, sprite.y, sprite.frame, sprite.angle, sprite.flip = xs[i], ys[i], frames[i], angles[i], flips[i]
	}
}
