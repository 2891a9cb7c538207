package inspector

import (
	"cmp"
	"slices"
	"time"

	"github.com/ncsrun/ncs/runtime/internal/replay"
)

// A timeline is the past of one run: snapshots now and then, and every command
// and reload in between. The same script and inputs give the same world, so that
// is enough to reach any tick. A tick includes the events that followed it.
type timeline struct {
	checkpoints []checkpoint // by ascending tick
	events      []event
	// cursor counts the events that have led to the present world. After a rewind,
	// those beyond it, up to the tick latest, are a future that can be returned to.
	cursor int
	latest uint64
	// pending is what has happened since a rewind without ruling that future out,
	// such as a save. It becomes part of the past only if the game goes on from here.
	pending []event

	urgent    bool      // the last event cannot be rerun, so a snapshot must follow it
	notBefore time.Time // of the next periodic snapshot
}

type checkpoint struct {
	tick     uint64
	snapshot []byte
	cursor   int
	source   *replay.Source // of the script that was in force
	extras   Extras
	// variables names the script's changed Lua variables, which no snapshot holds.
	variables []string
	urgent    bool
}

// An event is a command, or else a reload, that came after a tick.
type event struct {
	tick uint64
	Command
	reload *replay.Source
	// needs names the console's own variables that a console line mentions.
	needs []string
}

const mostCheckpoints, mostEvents = 120, 1 << 17

// record adds an event of the present, and keeps the future if there is one.
func (t *timeline) record(e event) {
	if t.pending = append(t.pending, e); e.tick >= t.latest {
		t.branch(e.tick)
	}
}

// branch drops the future.
func (t *timeline) branch(tick uint64) {
	t.checkpoints = slices.DeleteFunc(t.checkpoints, func(c checkpoint) bool { return c.tick > tick })
	t.events = append(t.events[:t.cursor], t.pending...)
	if t.cursor, t.latest, t.pending = len(t.events), tick, nil; t.cursor > mostEvents {
		const dropped = mostEvents / 4
		t.events, t.cursor = slices.Delete(t.events, 0, dropped), t.cursor-dropped
		t.checkpoints = slices.DeleteFunc(t.checkpoints, func(c checkpoint) bool { return c.cursor < dropped })
		for i := range t.checkpoints {
			t.checkpoints[i].cursor -= dropped
		}
	}
}

// add takes a checkpoint of the present.
func (t *timeline) add(c checkpoint) {
	c.cursor, t.latest = t.cursor, max(t.latest, c.tick)
	at, found := slices.BinarySearchFunc(t.checkpoints, c.tick, func(c checkpoint, tick uint64) int { return cmp.Compare(c.tick, tick) })
	if found {
		c.urgent = c.urgent || t.checkpoints[at].urgent
		t.checkpoints[at] = c
	} else if t.checkpoints = slices.Insert(t.checkpoints, at, c); len(t.checkpoints) > mostCheckpoints {
		t.thin()
	}
}

// thin drops the checkpoint whose loss leaves the smallest gap for its age, so
// that the recent past stays dense and the beginning stays within reach.
func (t *timeline) thin() {
	victim, least := 0, 0.0
	for i := 1; i < len(t.checkpoints)-1; i++ {
		gap := float64(t.checkpoints[i+1].tick-t.checkpoints[i-1].tick) / float64(t.latest-t.checkpoints[i].tick)
		if t.checkpoints[i].urgent {
			gap *= 100 // Its loss makes a rewind inexact, not merely slower.
		}
		if victim == 0 || gap < least {
			victim, least = i, gap
		}
	}
	t.checkpoints = slices.Delete(t.checkpoints, victim, victim+1)
}

func (t *timeline) bytes() (total int) {
	for _, c := range t.checkpoints {
		total += len(c.snapshot)
	}
	return total
}

// before returns the latest checkpoint that is not after a tick.
func (t *timeline) before(tick uint64) (checkpoint, bool) {
	for _, c := range slices.Backward(t.checkpoints) {
		if c.tick <= tick {
			return c, true
		}
	}
	return checkpoint{}, false
}
