package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// garbageAllowance is how much a script may allocate between collections, however
// little it keeps. Go's own 4 MB lasts only 5,000 short-lived objects.
const garbageAllowance = 32 << 20

// paceCollector keeps that allowance for a small heap, and Go's usual doubling for a large one.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		retune(0)
	}
}

// retune runs again after each collection.
func retune(percent int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// Go scales its least heap of 4 MB by the percentage too.
	wanted := 100 * max(garbageAllowance/int(max(live[0].Value.Uint64(), 4<<20)), 1)
	if wanted != percent {
		debug.SetGCPercent(wanted)
	}
	runtime.AddCleanup(new([32]byte), retune, wanted)
}
