package main

import (
	"bytes"
	"fmt"
	"math"
	"os"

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
		if v.ui, v.address = address != "false", address; address == "true" {
			v.address = anyPort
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
	flags.StringVar(&v.png, "png", "", "draw the world into `FILE` at the end")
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

func writePicture(game *runtime.Runtime, path string) error {
	if path == "" {
		return nil
	}
	var picture bytes.Buffer
	err := game.WritePNG(&picture)
	if err == nil {
		err = os.WriteFile(path, picture.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write the picture: %w", err)
	}
	return nil
}
