// Package scripts holds the example games, so that `ncsrun init --example` can
// write them without the repository.
package scripts

import "embed"

// Files is the games, and the modules, data and maps that they read. A larger game has a folder, with a main.lua.
//
//go:embed *.lua data maps survivors/*.* survivors/art survivors/sounds
var Files embed.FS
