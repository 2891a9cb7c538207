package ecs

import "github.com/ncsrun/ncs/internal/prefetch"

// lookAhead prefetches what the next commands will move. Left to itself, each
// would wait for its own cache misses in the index and in every column.
func (c *Commands) lookAhead() {
	w, subjects := c.world, c.subjects.Items[c.read.subject:]
	subjects = subjects[:min(len(subjects), prefetch.Batch)]
	if c.read.warmed = c.read.subject + len(subjects); !w.outgrowsCache() || len(subjects) == 1 {
		return
	}
	var tables [prefetch.Batch]TableID
	var rows [prefetch.Batch]uint32
	w.LocateAll(subjects, tables[:], rows[:])
	// The rows that will leave one table, in a row of commands, are fetched together.
	table, count := TableID(0), 0
	runs, inRun := c.runs.Items[c.read.run:], c.read.inRun
	for i := range subjects {
		if inRun++; inRun > int(runs[0].count) {
			runs, inRun = runs[1:], 1
		}
		if !runs[0].moves || tables[i] == 0 {
			continue
		}
		if tables[i] != table {
			w.prefetchDepartures(table, rows[:count])
			table, count = tables[i], 0
		}
		rows[count] = rows[i]
		count++
	}
	w.prefetchDepartures(table, rows[:count])
}

// prefetchDepartures asks for rows that are about to leave a table, and for the
// slots of its last rows, which will fill the gaps. It overwrites rows.
func (w *World) prefetchDepartures(table TableID, rows []uint32) {
	if len(rows) == 0 {
		return
	}
	t := w.tables[table]
	t.prefetch(rows)
	fillers := t.entities[max(0, t.Len()-len(rows)):]
	for i, e := range fillers {
		rows[i] = e.Index()
	}
	prefetch.Slice(w.slots, rows[:len(fillers)])
}
