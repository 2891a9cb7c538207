// Package scripts holds the example games, so that `ncsrun init --example` can
// write them without the repository.
package scripts

import "embed"

// Files is the games, and the modules, data and maps that they read.
//
//go:embed *.lua data maps
var Files embed.FS
