package runtime

import (
	"math"
	"runtime/debug"

	"github.com/ncsrun/ncs/runtime/internal/config"
)

// runtimeOverhead is what Go counts against its limit and memory_limit does not:
// the collector's own tables, and room to work in when the heap is nearly full.
const runtimeOverhead = 32 << 20

// limitCollector makes Go collect garbage and return memory to the system as
// the process nears memory_limit. It would otherwise let the heap double first.
func (r *Runtime) limitCollector(settings *config.Config) {
	if limit := (&version{config: settings}).memoryLimit(); r.options.SetMemoryLimit && limit > 0 {
		debug.SetMemoryLimit(int64(min(limit, math.MaxInt64/2)) + runtimeOverhead)
	}
}
