package sim

import (
	"runtime/debug"

	"github.com/ncsrun/ncs/internal/slack"
)

// trim gives back, a little in each tick, the memory that a lasting fall has left unused.
func (w *Simulation) trim() {
	w.Store.Trim()
	w.commands.Trim()
	if w.ticksRun++; w.ticksRun%slack.Period != 0 {
		return
	}
	w.arenaQueue.parts.Trim()
	w.arenaQueue.groups.Trim()
	for _, state := range w.arenas {
		state.queued.entities.Trim()
		state.queued.runs.Trim()
	}
	w.sampler.trim()
	w.shuffler.trim()
	w.trimSpaces()
	for _, p := range w.passes {
		p.spans.Trim()
		p.entities.Trim()
		p.Segments = nil // they point into tables and into those lists
	}
	w.spans = nil
	for _, log := range w.events {
		log.waiting.shrink(&log.use)
	}
	// A game that allocates nothing would not collect for minutes.
	const worthCollecting = 32 << 20
	if bytes := w.Store.Bytes(); w.mostBytes-bytes < worthCollecting {
		w.mostBytes = max(w.mostBytes, bytes)
	} else {
		w.mostBytes = bytes
		go debug.FreeOSMemory()
	}
}
