package cli

import (
	"cmp"
	"fmt"
	goruntime "runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/internal/tooling"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show the build and the vector instructions in use",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("version takes no arguments")
			}
			return nil
		},
		RunE: func(*cobra.Command, []string) error { return a.print(a.version("ncsrun")) },
	}
}

func (a *app) version(program string) string {
	build := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		build = info.Main.Version
	}
	text := fmt.Sprintf("%s %s, %s, %s/%s, SIMD %s", program, cmp.Or(a.release, build), goruntime.Version(), goruntime.GOOS, goruntime.GOARCH, tooling.SIMD())
	if why := tooling.Fallback(); why != "" {
		text += "\n" + why
	}
	return text
}
