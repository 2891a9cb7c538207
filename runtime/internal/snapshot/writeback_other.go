//go:build !linux

package snapshot

import "os"

func startWriteback(*os.File, int64, int64) {}
