package inspector

import (
	"slices"
	"time"
)

// A timeline is the past: snapshots now and then, and every command in between.
// Since the same inputs give the same world, that is enough to reach any tick.
type timeline struct {
	budget      int
	checkpoints []checkpoint // by ascending tick
	commands    []timedCommand
	// cursor counts the commands that have led to the present world. After a
	// rewind those beyond it, up to the tick latest, are a future that can be
	// returned to until something new happens.
	cursor int
	latest uint64

	urgent    bool      // a reload has cut the present off from the last snapshot
	notBefore time.Time // of the next snapshot that nobody asked for
}

type checkpoint struct {
	tick     uint64
	snapshot []byte
	controls Controls
	cursor   int
}

// A timedCommand is a command that came after a tick.
type timedCommand struct {
	tick uint64
	Command
}

const mostCheckpoints, mostCommands = 120, 1 << 17

// branch drops the future.
func (t *timeline) branch(tick uint64) {
	t.commands, t.latest = t.commands[:t.cursor], tick
	t.checkpoints = slices.DeleteFunc(t.checkpoints, func(m checkpoint) bool { return m.tick > tick || m.cursor > t.cursor })
}

func (t *timeline) note(tick uint64, command Command) {
	t.branch(tick)
	t.commands = append(t.commands, timedCommand{tick, command})
	if t.cursor++; t.cursor > mostCommands {
		const dropped = mostCommands / 4
		t.commands, t.cursor = slices.Delete(t.commands, 0, dropped), t.cursor-dropped
		t.checkpoints = slices.DeleteFunc(t.checkpoints, func(m checkpoint) bool { return m.cursor < dropped })
		for i := range t.checkpoints {
			t.checkpoints[i].cursor -= dropped
		}
	}
}

// add takes a snapshot of the present that fits the budget.
func (t *timeline) add(tick uint64, snapshot []byte, controls Controls) {
	t.branch(tick)
	t.checkpoints = slices.DeleteFunc(t.checkpoints, func(m checkpoint) bool { return m.tick == tick })
	t.checkpoints = append(t.checkpoints, checkpoint{tick, snapshot, controls, t.cursor})
	for len(t.checkpoints) > mostCheckpoints || t.bytes() > t.budget {
		victim := t.cheapestToDrop()
		t.checkpoints = slices.Delete(t.checkpoints, victim, victim+1)
	}
}

// cheapestToDrop is the checkpoint whose loss leaves the smallest gap for its age, so
// that the recent past stays dense and the beginning stays within reach.
func (t *timeline) cheapestToDrop() (victim int) {
	var least float64
	for i := 1; i < len(t.checkpoints)-1; i++ {
		gap := float64(t.checkpoints[i+1].tick-t.checkpoints[i-1].tick) / float64(t.latest-t.checkpoints[i].tick)
		if victim == 0 || gap < least {
			victim, least = i, gap
		}
	}
	return victim
}

func (t *timeline) bytes() (total int) {
	for _, m := range t.checkpoints {
		total += len(m.snapshot)
	}
	return total
}

// before returns the latest checkpoint that is not after a tick.
func (t *timeline) before(tick uint64) (checkpoint, bool) {
	for _, m := range slices.Backward(t.checkpoints) {
		if m.tick <= tick {
			return m, true
		}
	}
	return checkpoint{}, false
}
