package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/runtime"
)

func (a *app) dumpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "dump SNAPSHOT",
		Short:   "Print a snapshot as JSON",
		Example: "  ncsrun dump world.ncs | jq .resources",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usagef("name one snapshot, as in `ncsrun dump world.ncs`")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := openInput("cannot read", args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			switch err := runtime.Dump(untilInterrupted{a.interrupts.afterTick, a.console}, file); {
			case errors.Is(err, context.Canceled):
				return exitCode(exitInterrupted)
			case !readerLeft(err):
				return err
			}
			return nil
		},
	}
}

type untilInterrupted struct {
	ctx context.Context
	out io.Writer
}

func (w untilInterrupted) Write(text []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.out.Write(text)
}
