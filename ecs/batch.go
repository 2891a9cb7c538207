package ecs

import "slices"

// A batch applies commands of one run in two steps. The first goes through them
// in order and updates all but the columns: the index, each table's list of
// entities, clusters and hooks. It notes which rows went where. The second
// repeats those moves in each column in turn. So the rows end up exactly where
// single changes would have put them.
//
// A command that needs to read a column ends the batch, and is applied alone.
type batch struct {
	operation  operation
	components []*Component // those added or removed
	shape      []uint32
	operands   []uint64 // from the first command's on
	width      int      // operands for each command

	routes []route
	latest int // the route of the last command
}

// route is the moves from one table to another. From is nil for spawns, and to for despawns.
type route struct {
	from, to     *Table
	fromLength   int // before the batch
	rows, toRows []uint32
	commands     []uint32 // each move's place in the batch
	lost         []*Component
	// quiet is set for despawns that nothing need hear of, unless the entity is in a sparse set.
	quiet bool
}

const (
	shortestBatch = 8
	mostRoutes    = 32
)

// applyBatch applies as many of the next count commands as it can, and returns how many.
func (c *Commands) applyBatch(r run, count int) (done int) {
	w, b := c.world, &c.batch
	if w.fieldHooks > 0 || !b.begin(w, r.operation, c.shapeOf(r)) {
		return 0
	}
	subjects := c.subjects.Items[c.read.subject:][:count]
	b.operands = c.operands.Items[c.read.operand:]
	w.lock()
	defer w.unlock()
	// Also if a hook panics, the columns must catch up with the index.
	defer func() {
		c.read.subject, c.read.inRun, c.read.operand = c.read.subject+done, c.read.inRun+done, c.read.operand+done*b.width
		b.moveColumns(w)
		w.reap()
	}()
	for ; done < count && len(w.doomed) == 0; done++ {
		if !b.moveIndex(w, subjects[done], done) {
			break
		}
	}
	return done
}

// begin reports whether commands of this shape can be batched.
func (b *batch) begin(w *World, op operation, shape []uint32) bool {
	b.operation, b.shape, b.components, b.width = op, shape, b.components[:0], 0
	for len(shape) > 0 {
		c := w.components[shape[0]]
		if c.sparse || len(c.refIndexes) > 0 || slices.Contains(b.components, c) {
			return false
		}
		if b.components, shape = append(b.components, c), shape[1:]; op == opRemove {
			continue
		}
		fields := shape[1:][:shape[0]]
		if slices.ContainsFunc(fields, func(field uint32) bool { return kinds[c.fields[field].Kind].size > 8 }) {
			return false
		}
		b.width, shape = b.width+len(fields), shape[1+len(fields):]
	}
	return op != opSpawnMany && op != opCall
}

// moveIndex does the first step for one command, or reports that it cannot.
func (b *batch) moveIndex(w *World, e Entity, command int) bool {
	from, row := w.locate(e)
	switch {
	case b.operation == opSpawn && !w.isReserved(e):
		return false
	case b.operation != opSpawn && from == nil:
		return true
	}
	r := b.routeFrom(w, from)
	switch {
	case r == nil || r.to != nil && r.to != from && r.to.Len() == cap(r.to.entities):
		return false
	case r.to == from:
		return true
	case r.to == nil:
		now := w.now()
		if !r.quiet || w.membership.get(e.Index()) != 0 {
			now = w.dismiss(e, from, row)
		}
		r.rows = append(r.rows, uint32(row))
		w.vacateIndex(from, row, now)
		w.count--
		w.recycle(e)
		return true
	}
	for _, c := range r.lost {
		c.removeHooks.run(e)
	}
	now := w.now()
	if from == nil {
		w.reserved, w.count = w.reserved-1, w.count+1
	} else {
		if from.clustering != nil {
			from.departFromClusters(row, r.to)
		}
		r.rows = append(r.rows, uint32(row))
		w.vacateIndex(from, row, now)
	}
	toRow := r.to.extend(1, now)
	r.to.entities[toRow], w.slots[e.Index()] = e, newSlot(e, r.to.id, toRow)
	r.toRows, r.commands = append(r.toRows, uint32(toRow)), append(r.commands, uint32(command))
	for i := 0; b.operation != opRemove && i < len(b.components); i++ {
		b.components[i].addHooks.run(e)
	}
	return true
}

// routeFrom returns nil if the commands on a table's entities must be applied singly.
func (b *batch) routeFrom(w *World, from *Table) *route {
	if b.latest < len(b.routes) && b.routes[b.latest].from == from {
		return &b.routes[b.latest]
	}
	return b.findRoute(w, from)
}

func (b *batch) findRoute(w *World, from *Table) *route {
	for b.latest = 0; b.latest < len(b.routes); b.latest++ {
		if b.routes[b.latest].from == from {
			return &b.routes[b.latest]
		}
	}
	if len(b.routes) == mostRoutes {
		return nil
	}
	// The spare routes keep their lists from earlier batches.
	r := &slices.Grow(b.routes, 1)[:b.latest+1][b.latest]
	*r = route{from: from, rows: r.rows[:0], toRows: r.toRows[:0], commands: r.commands[:0], lost: r.lost[:0]}
	if !b.plan(w, r) {
		return nil
	}
	b.routes = append(b.routes, *r)
	return &b.routes[b.latest]
}

// plan finds where a route leads, and reports whether no column need be read on the way.
func (b *batch) plan(w *World, r *route) bool {
	if r.to = w.tables[rootTable]; r.from != nil {
		r.to, r.fromLength = r.from, r.from.Len()
	}
	if b.operation == opDespawn {
		r.to = nil
		r.quiet = w.removeHooks+len(w.despawnHooks) == 0 && r.from.clustering == nil && !slices.ContainsFunc(r.from.components, (*Component).needsCleanup)
		return !slices.ContainsFunc(r.from.components, (*Component).logsRemovals)
	}
	for _, c := range b.components {
		switch has := r.from != nil && c.In(r.from) != nil; {
		case b.operation != opRemove && !has:
			r.to = r.to.with(c)
		case b.operation != opRemove || has && c.logsRemovals():
			return false
		case has:
			r.to, r.lost = r.to.without(c), append(r.lost, c)
		}
		if r.to == nil {
			return false
		}
	}
	return true
}
