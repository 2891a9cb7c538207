package sim

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/slack"
)

// arenaQueue holds the arena changes that wait for the end of a pass. Those made
// between two structural changes are a group, which is one call in World.commands.
// Within a group only each arena's own changes need keep their order, so like
// ones are joined into runs across those of other arenas.
type arenaQueue struct {
	runs   slack.Buffer[arenaRun]
	groups slack.Buffer[int]        // the first run of each
	open   bool                     // the last group is the last command
	apply  func(ecs.Entity, uint64) // applyArenaGroup, made once

	tables [arenaChunk]ecs.TableID
	rows   [arenaChunk]uint32
}

// arenaRun is one change to the next count of an arena's queued entities.
type arenaRun struct {
	arena  *arenaState
	count  int
	change ArenaChange
}

// queuedEntities is one arena's part of the arenaQueue.
type queuedEntities struct {
	slack.Buffer[ecs.Entity]
	lastRun int // its position in arenaQueue.runs, if there are any entities
	// applied counts the entities whose change is made, and warmed those looked up ahead of that.
	applied, warmed int
}

const arenaChunk = 256

// queue returns the queue for a structural change.
func (w *World) queue() *ecs.Commands {
	w.arenaQueue.open = false
	return w.commands
}

func (w *World) queueArenaChange(state *arenaState, change ArenaChange, e ecs.Entity) {
	q, own := &w.arenaQueue, &state.queued
	if !q.open {
		w.commands.Call(q.apply, 0, uint64(len(q.groups.Items)))
		q.groups.Items, q.open = append(q.groups.Items, len(q.runs.Items)), true
	}
	if len(own.Items) == 0 || own.lastRun < q.groups.Items[len(q.groups.Items)-1] || q.runs.Items[own.lastRun].change != change {
		own.lastRun, q.runs.Items = len(q.runs.Items), append(q.runs.Items, arenaRun{arena: state, change: change})
	}
	q.runs.Items[own.lastRun].count++
	own.Items = append(own.Items, e)
}

func (w *World) applyArenaGroup(_ ecs.Entity, group uint64) {
	q := &w.arenaQueue
	runs := q.runs.Items
	if int(group)+1 < len(q.groups.Items) {
		runs = runs[:q.groups.Items[group+1]]
	}
	w.arenaChanges++
	for _, run := range runs[q.groups.Items[group]:] {
		own := &run.arena.queued
		for end := own.applied + run.count; own.applied < end; {
			if own.applied == own.warmed {
				// Every change looks its entity up. Doing so for many first lets the cache misses overlap.
				own.warmed = min(own.applied+arenaChunk, len(own.Items))
				w.Store.LocateAll(own.Items[own.applied:own.warmed], q.tables[:], q.rows[:])
			}
			start := own.applied
			own.applied = min(end, own.warmed)
			run.arena.changeAll(run.change, own.Items[start:own.applied])
		}
	}
}

func (s *arenaState) changeAll(change ArenaChange, entities []ecs.Entity) {
	switch change {
	case MarkInactive:
		s.members.MarkInactiveBatch(entities)
	case Register:
		s.reorders++
		s.members.RegisterBatch(entities)
	default:
		s.change(change, 0) // a second sweep or clear would find nothing to do
	}
}

// applyQueue makes the changes that the outermost pass has queued.
func (w *World) applyQueue() error {
	err := w.commands.Apply()
	w.taskQueue.changes = nil
	q := &w.arenaQueue
	for _, run := range q.runs.Items {
		own := &run.arena.queued
		own.Reset()
		own.applied, own.warmed = 0, 0
	}
	q.runs.Reset()
	q.groups.Reset()
	q.open = false
	return err
}
