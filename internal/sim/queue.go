package sim

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/prefetch"
	"github.com/ncsrun/ncs/internal/slack"
)

// arenaQueue holds the arena changes that wait for the end of a pass. Those made
// between two structural changes are a group, which is one call in Simulation.commands.
//
// A group is applied arena by arena, in the order of their declarations. That
// makes long batches, and shows only in which clustered arena is first to reach a table.
type arenaQueue struct {
	parts  slack.Buffer[arenaPart]
	groups slack.Buffer[int]        // the first part of each
	open   bool                     // the last group is the last command
	apply  func(ecs.Entity, uint64) // applyArenaGroup, made once

	tables [prefetch.Batch]ecs.TableID
	rows   [prefetch.Batch]uint32
}

// arenaPart is one arena's share of a group: the next runs in its queuedChanges.
type arenaPart struct {
	arena *arenaState
	runs  int
}

// queuedChanges is what waits for one arena.
type queuedChanges struct {
	entities slack.Buffer[ecs.Entity]
	runs     slack.Buffer[arenaRun]
	lastPart int // its position in arenaQueue.parts, if there are any runs
	// These count the runs and entities that are done, and the entities looked up ahead of that.
	runsApplied, applied, warmed int
}

// arenaRun is one change to the next count entities.
type arenaRun struct {
	count  int
	change ArenaChange
}

// queue returns the queue for a structural change.
func (w *Simulation) queue() *ecs.Commands {
	w.arenaQueue.open = false
	return w.commands
}

// Queue is Change for count entities in a pass. The caller puts them in the result at once.
func (a *Arena) Queue(w *Simulation, change ArenaChange, count int) []ecs.Entity {
	q, own := &w.arenaQueue, &a.state.queued
	if !q.open {
		w.commands.Call(q.apply, 0, uint64(len(q.groups.Items)))
		q.groups.Items, q.open = append(q.groups.Items, len(q.parts.Items)), true
	}
	newPart := len(own.runs.Items) == 0 || own.lastPart < q.groups.Items[len(q.groups.Items)-1]
	if newPart {
		own.lastPart, q.parts.Items = len(q.parts.Items), append(q.parts.Items, arenaPart{arena: a.state})
	}
	if newPart || own.runs.Items[len(own.runs.Items)-1].change != change {
		own.runs.Items = append(own.runs.Items, arenaRun{change: change})
		q.parts.Items[own.lastPart].runs++
	}
	own.runs.Items[len(own.runs.Items)-1].count += count
	start := len(own.entities.Items)
	own.entities.Items = slack.Extend(own.entities.Items, count)
	return own.entities.Items[start:]
}

func (w *Simulation) applyArenaGroup(_ ecs.Entity, group uint64) {
	q := &w.arenaQueue
	parts := q.parts.Items
	if int(group)+1 < len(q.groups.Items) {
		parts = parts[:q.groups.Items[group+1]]
	}
	parts = parts[q.groups.Items[group]:]
	slices.SortFunc(parts, func(a, b arenaPart) int { return a.arena.rank - b.arena.rank })
	w.arenaChanges++
	for _, part := range parts {
		for range part.runs {
			w.applyArenaRun(part.arena)
		}
	}
}

func (w *Simulation) applyArenaRun(s *arenaState) {
	own := &s.queued
	run, ahead := own.runs.Items[own.runsApplied], own.entities.Items[own.applied:]
	if run.count < shortRun && own.applied >= own.warmed {
		// An arena prefetches for a long run. For short ones, look many entities up at once.
		ahead := ahead[:min(len(ahead), prefetch.Batch)]
		w.Store.LocateAll(ahead, w.arenaQueue.tables[:], w.arenaQueue.rows[:])
		own.warmed = own.applied + len(ahead)
	}
	own.runsApplied, own.applied = own.runsApplied+1, own.applied+run.count
	switch {
	case run.count == 1, run.change == Sweep, run.change == Clear: // a second sweep or clear finds nothing to do
		s.change(run.change, ahead[0])
	case run.change == MarkInactive:
		s.members.MarkInactiveBatch(ahead[:run.count])
	default:
		s.reorders++
		s.members.RegisterBatch(ahead[:run.count])
	}
}

// applyQueue makes the changes that the outermost pass has queued.
func (w *Simulation) applyQueue() error {
	err := w.commands.Apply()
	q := &w.arenaQueue
	for _, part := range q.parts.Items {
		own := &part.arena.queued
		own.entities.Reset()
		own.runs.Reset()
		own.runsApplied, own.applied, own.warmed = 0, 0, 0
	}
	q.parts.Reset()
	q.groups.Reset()
	q.open = false
	return err
}
