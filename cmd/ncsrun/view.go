package main

import (
	"context"
	"errors"
	"math"

	"github.com/spf13/pflag"

	"github.com/ncsrun/ncs/cmd/ncsrun/internal/console"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/runtime"
)

// viewFlags are the ways to see a run.
type viewFlags struct {
	ui           bool
	address, png string
	rewindMemory int
}

func (v *viewFlags) addFlags(flags *pflag.FlagSet) {
	const anyPort = "127.0.0.1:0"
	flags.Func("ui", "serve the inspector, and print where; --ui=`ADDRESS` picks the port or host", func(address string) error {
		v.ui, v.address = true, address
		if on, err := quantity.ParseSwitch(address); err == nil {
			v.ui, v.address = on, anyPort
		}
		return nil
	})
	flags.Lookup("ui").NoOptDefVal = anyPort
	v.rewindMemory = 256e6
	flags.Func("rewind-memory", "keep up to `SIZE` of snapshots for the inspector's rewind (default 256MB)", func(text string) error {
		size, err := quantity.ParseBytes(text)
		v.rewindMemory = int(min(size, math.MaxInt))
		return err
	})
	flags.Func("png", "draw the world into `FILE` at the end", fileName(&v.png))
}

func (a *app) writePNG(files *fileGuard, path string, game *runtime.Runtime) error {
	err := files.write("--png", path, game.WritePNG)
	if errors.Is(err, context.Canceled) {
		a.say("interrupted while drawing, so "+path+" was not written", "interrupted", console.Yellow)
		return nil
	}
	return err
}

func (a *app) serveInspector(game *runtime.Runtime, v viewFlags) error {
	if !v.ui {
		return nil
	}
	url, err := game.Inspect(v.address, v.rewindMemory)
	if err == nil {
		a.say("inspector: "+url, "inspector:", console.Green)
	}
	return err
}
