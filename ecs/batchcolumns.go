package ecs

// moveColumns is the second step of a batch.
func (b *batch) moveColumns(w *World) {
	now := w.now()
	for i := range b.routes {
		r := &b.routes[i]
		if len(r.rows) > 0 {
			r.drain(now)
		}
		if len(r.toRows) > 0 && b.operation != opRemove {
			b.fill(r, now)
		}
	}
	b.routes, b.operands = b.routes[:0], nil
}

// drain takes the route's rows out of each column of its first table.
func (r *route) drain(now Tick) {
	for _, s := range r.from.stores {
		var target *Store
		if r.quiet {
			s.component.touch(now)
		} else if r.to != nil {
			target = s.component.In(r.to)
		}
		for i := range s.columns {
			var to *column
			if target != nil {
				to = &target.columns[i]
			}
			s.columns[i].drain(r.rows, r.fromLength, to, r.toRows)
		}
		if s.ticks != nil {
			r.drainTicks(s.ticks, target)
		}
	}
	for _, c := range r.lost {
		c.losses += uint64(len(r.rows))
		c.touch(now)
	}
	r.from.world.moves += uint64(len(r.toRows))
}

func (r *route) drainTicks(ticks *rowTicks, target *Store) {
	for i, row := range r.rows {
		if target != nil {
			target.ticks.place(int(r.toRows[i]), ticks.added[row], ticks.changedAt(int(row)))
		}
		if last := r.fromLength - 1 - i; int(row) != last {
			ticks.place(int(row), ticks.added[last], ticks.changedAt(last))
		}
	}
}

// fill writes the components that the route's entities have gained.
func (b *batch) fill(r *route, now Tick) {
	shape, operands := b.shape, b.operands
	for _, c := range b.components {
		store, fields := c.In(r.to), shape[2:][:shape[1]]
		for field := range store.columns {
			// If a field is given twice, the later counts.
			given := len(fields) - 1
			for given >= 0 && int(fields[given]) != field {
				given--
			}
			if column := &store.columns[field]; given >= 0 {
				column.scatter(r.toRows, operands[given:], r.commands, b.width)
			} else if initial := c.fields[field].initial(); !column.boxed() {
				column.scatter(r.toRows, []uint64{initial.Bits}, r.commands, 0)
			} else {
				for _, row := range r.toRows {
					column.set(int(row), initial)
				}
			}
		}
		for i := 0; store.ticks != nil && i < len(r.toRows); i++ {
			store.ticks.place(int(r.toRows[i]), now, now)
		}
		c.gains += uint64(len(r.rows))
		c.touch(now)
		shape, operands = shape[2+len(fields):], operands[len(fields):]
	}
}
