package ecs

import "github.com/ncsrun/ncs/internal/slack"

// A chore is one bounded step of giving memory back. It returns about how many
// bytes it read. The world may have changed in any way since it was planned.
type chore func() (bytes int)

// choreBudget is the bytes after which Trim leaves the other chores for its next call.
const choreBudget = 2 << 20

// Trim is Shrink for a running game; call it once a tick. It gives back the memory
// of tables that have been mostly empty for some hundreds of calls, and waits
// longer with a table that then had to grow again. Each call copies at most one
// large column, and most do nothing. It does not change the order of rows, but is
// a structural change when it reallocates. While a guard is held it waits.
func (w *World) Trim() {
	w.freeUse.Use(len(w.free))
	if w.trims++; w.trims < slack.Period && len(w.chores) == 0 || w.busy() {
		return
	}
	if w.trims >= slack.Period {
		w.trims = 0
		w.planChores()
	}
	if len(w.chores) == 0 {
		return
	}
	w.lock()
	defer w.unlock()
	for bytes := 0; bytes < choreBudget && len(w.chores) > 0; w.chores = w.chores[1:] {
		bytes += w.chores[0]()
	}
	if len(w.chores) == 0 {
		w.chores = nil
	}
}

func (w *World) planChores() {
	w.strays.Trim()
	w.gaps.Trim()
	w.free, w.doomed = slack.Trim(&w.freeUse, w.free), nil
	for _, t := range w.tables[1:] {
		if t.planChores() && !t.archetype && t.components[0].sparse {
			w.chores = t.components[0].index.appendChores(w.chores)
		}
		if g := t.clustering; g != nil && g.owner == nil && len(g.guests) == 0 {
			t.clustering = nil
		}
	}
	for _, c := range w.components {
		if log := c.removals; log != nil && log.rows.planChores() {
			log.despawned = append([]bool(nil), log.despawned...)
		}
	}
	if len(w.chores) > 0 {
		w.chores = w.membership.appendChores(w.chores)
		for _, refs := range w.refIndexes {
			w.chores = refs.links.appendChores(refs.heads.appendChores(w.chores))
		}
	}
}

// planChores reports whether the table is to shrink. Its capacity falls first,
// and then each column follows in a chore of its own.
func (t *Table) planChores() bool {
	keep := t.use.Review(t.Len(), cap(t.entities), t.rowBytes())
	if keep == cap(t.entities) {
		return false
	}
	w := t.world
	w.chores = append(w.chores, func() int {
		if t.Len() <= keep && keep < cap(t.entities) {
			t.entities = resized(t.entities, keep)
			t.account()
		}
		return 8 * t.Len()
	})
	for _, s := range t.stores {
		for field := range s.columns {
			w.chores = append(w.chores, func() int {
				if field < len(s.columns) && int(s.columns[field].capacity) > cap(t.entities) {
					s.columns[field].resize(t.Len(), cap(t.entities))
					t.account()
				}
				return 8 * t.Len()
			})
		}
		if s.ticks != nil {
			w.chores = append(w.chores, func() int {
				if len(s.ticks.added) > cap(t.entities) {
					s.ticks.resize(t.Len(), cap(t.entities))
				}
				return 16 * t.Len()
			})
		}
	}
	return true
}
