// Package scripts holds the example games, so that `ncsrun init --example` can
// write them without the repository.
package scripts

import "embed"

// Files is the games, and the modules and maps that they read.
//
//go:embed *.lua maps
var Files embed.FS
