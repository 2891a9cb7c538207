// Ncsrun runs games and simulations written in Lua. See docs/cli.md, or run
// `ncsrun help`.
package main

import (
	"os"

	"github.com/ncsrun/ncs/cmd/internal/cli"
)

// release is set by the linker in a packaged build.
var release string

func main() { os.Exit(cli.Run(release)) }
