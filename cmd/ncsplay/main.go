//go:build !js

// Ncsplay plays a game written in Lua in a window, and packs it for others to
// play. See docs/showing.md, or run `ncsplay help`.
package main

import (
	"os"

	"github.com/adrg/xdg"

	"github.com/ncsrun/ncs/cmd/internal/cli"
)

func main() { os.Exit(cli.Play(show, xdg.DataHome)) }
