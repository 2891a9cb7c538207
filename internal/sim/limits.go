package sim

import (
	"fmt"
	"runtime"
	"runtime/metrics"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51/guard"
)

// LimitError is a refusal to let the world grow. Scripts cannot catch it.
type LimitError string

func (e LimitError) Error() string { return string(e) }

func (w *Simulation) checkGrowth(growth ecs.Growth) error {
	// Small steps are left to the watchdog, which is cheaper than asking each time.
	const smallStep = 1 << 20
	if most := w.script.MaxEntities; most > 0 && growth.Entities > most {
		return LimitError(fmt.Sprintf("too many entities: the world would pass max_entities (%d)", most))
	}
	limit := w.script.MemoryLimit
	if limit <= 0 || growth.Bytes < smallStep || w.used()+int64(growth.Bytes) <= limit {
		return nil
	}
	if runtime.GC(); w.used()+int64(growth.Bytes) <= limit {
		return nil
	}
	return LimitError(fmt.Sprintf("out of memory: %d MB more for entities would pass memory_limit (%d MB)", growth.Bytes/1e6, limit/1e6))
}

func (w *Simulation) used() int64 {
	if guard.Trying() {
		return int64(w.Store.Bytes())
	}
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	return max(int64(heap[0].Value.Uint64()), int64(w.Store.Bytes()))
}
