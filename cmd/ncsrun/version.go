package main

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
		RunE: func(*cobra.Command, []string) error { return a.print(version()) },
	}
}

// release is set by the linker in a packaged build.
var release string

func version() string {
	build := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		build = info.Main.Version
	}
	text := fmt.Sprintf("ncsrun %s, %s, %s/%s, SIMD %s", cmp.Or(release, build), goruntime.Version(), goruntime.GOOS, goruntime.GOARCH, tooling.SIMD())
	if why := tooling.Fallback(); why != "" {
		text += "\n" + why
	}
	return text
}
