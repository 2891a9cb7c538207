package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/spf13/pflag"

	"github.com/ncsrun/ncs/cmd/internal/console"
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

// drawPNG draws the world now, and returns a function to call after the shutdowns.
// They may yet read a file of another kind, so only that function replaces one.
func (a *app) drawPNG(files *fileGuard, path string, game *runtime.Runtime) (finish func() error) {
	var picture bytes.Buffer
	var err error
	if path != "" {
		err = game.WritePNG(&picture)
	}
	if errors.Is(err, context.Canceled) {
		a.say("interrupted while drawing, so "+path+" was not written", "interrupted", console.Yellow)
		path = ""
	}
	finish = sync.OnceValue(func() error {
		return files.write("--png", path, func(out io.Writer) error {
			_, _ = picture.WriteTo(out) // into memory
			return err
		})
	})
	if !holdsOther(path, "\x89PNG") {
		_ = finish() // The later call gives the same error.
	}
	return finish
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
