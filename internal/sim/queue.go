package sim

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/slack"
)

// arenaQueue holds the arena changes that wait for the end of a pass. Those made
// between two structural changes are a run, which is one call in World.commands.
type arenaQueue struct {
	arenas   []*arenaState // all that the world has had
	entities slack.Buffer[ecs.Entity]
	changes  slack.Buffer[arenaOperation] // parallel to entities
	starts   slack.Buffer[int]            // of the runs
	open     bool                         // the last run is the last command
	apply    func(ecs.Entity, uint64)     // applyArenaRun, made once

	tables [arenaChunk]ecs.TableID
	rows   [arenaChunk]uint32
}

// arenaOperation is an arena's number above an ArenaChange.
type arenaOperation uint32

const arenaChunk = 256

// queue returns the queue for a structural change.
func (w *World) queue() *ecs.Commands {
	w.arenaQueue.open = false
	return w.commands
}

func (w *World) queueArenaChange(state *arenaState, change ArenaChange, e ecs.Entity) {
	q := &w.arenaQueue
	if !q.open {
		w.commands.Call(q.apply, 0, uint64(len(q.starts.Items)))
		q.starts.Items, q.open = append(q.starts.Items, len(q.entities.Items)), true
	}
	q.entities.Items = append(q.entities.Items, e)
	q.changes.Items = append(q.changes.Items, arenaOperation(state.number<<8|uint32(change)))
}

func (w *World) applyArenaRun(_ ecs.Entity, run uint64) {
	q := &w.arenaQueue
	start, end := q.starts.Items[run], len(q.entities.Items)
	if int(run)+1 < len(q.starts.Items) {
		end = q.starts.Items[run+1]
	}
	w.arenaChanges++
	for ; start < end; start += arenaChunk {
		entities := q.entities.Items[start:min(start+arenaChunk, end)]
		// Every change looks its entity up. Doing so for many first lets the cache misses overlap.
		w.Store.LocateAll(entities, q.tables[:], q.rows[:])
		for i, operation := range q.changes.Items[start:][:len(entities)] {
			q.arenas[operation>>8].change(ArenaChange(operation), entities[i])
		}
	}
}

// applyQueue makes the changes that the outermost pass has queued.
func (w *World) applyQueue() error {
	err := w.commands.Apply()
	q := &w.arenaQueue
	q.entities.Reset()
	q.changes.Reset()
	q.starts.Reset()
	q.open = false
	return err
}

func (q *arenaQueue) trim() {
	q.entities.Trim()
	q.changes.Trim()
	q.starts.Trim()
}
