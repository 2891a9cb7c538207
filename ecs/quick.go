package ecs

// Most single changes involve only plain components, lead to a table that is
// known and has room, and call no hook. They take the short paths in this file.
// Each checks first and then cannot fail or panic; if it reports false, it has
// changed nothing and the general path follows.

// plain tells whether gaining the component is no more than writing its columns.
func (c *Component) plain() bool {
	return !c.sparse && !c.watched && len(c.addHooks) == 0 && len(c.refIndexes) == 0
}

// gain returns the table that follows t once an entity gains v, or nil if that is not so simple.
func (w *World) gain(t *Table, v *Value) *Table {
	c := v.Component
	if c == nil || c.world != w || !c.plain() {
		return nil
	}
	if len(v.Fields) > 0 || v.binding != nil && v.binding.words == 0 {
		v.check(c)
	}
	if next := c.edges(t).with; next != t {
		return next
	}
	return nil
}

func (t *Table) hasRoom() bool { return len(t.entities) < cap(t.entities) }

// A spawnRoute is the archetype of a list of table components. Spawns come in
// runs, and comparing with the last list is quicker than following the graph.
type spawnRoute struct {
	components []*Component
	table      *Table
	stores     []*Store // of the components, in that table
}

// routeSpawn returns the archetype for plain values, or nil. It panics over a bad value.
func (w *World) routeSpawn(values []Value) *Table {
	t := w.tables[rootTable]
	for i := 0; i < len(values) && t != nil; i++ {
		t = w.gain(t, &values[i])
	}
	if t == nil || !t.realized {
		return nil
	}
	r := &w.lastSpawn
	r.components, r.stores, r.table = r.components[:0], r.stores[:0], t
	for i := range values {
		c := w.components[values[i].Component.id] // the same, but no pointer from values is kept
		r.components, r.stores = append(r.components, c), append(r.stores, c.In(t))
	}
	return t
}

// follows tells whether the values are plain, and of the route's components.
func (r *spawnRoute) follows(values []Value) bool {
	if len(values) != len(r.components) {
		return false
	}
	for i, c := range r.components {
		if values[i].Component != c || !c.plain() {
			return false
		}
	}
	return true
}

func (w *World) spawnQuickly(values []Value) Entity {
	t := w.lastSpawn.table
	if !w.lastSpawn.follows(values) || t == nil {
		if t = w.routeSpawn(values); t == nil {
			return 0
		}
	}
	allWords := true
	for i := range values {
		if v := &values[i]; !v.wholeWords() && !v.listsWords() {
			allWords = false
			v.check(v.Component)
		}
	}
	// The first row is left to the general path, which tells the queries.
	row := len(t.entities)
	if row == 0 || row >= cap(t.entities) || len(w.free) == 0 && len(w.slots) == cap(w.slots) || w.allow(1, 0) != nil {
		return 0
	}
	if row%rowsAhead == 0 {
		t.prefetchAfter(uint32(row + rowsAhead))
	}
	w.lock()
	now := w.now()
	t.entities = t.entities[:row+1]
	t.fresh, t.addedAt = max(t.fresh, row+1), now
	for i := range values {
		switch v := &values[i]; {
		case !allWords:
			v.initRow(t, row, now)
		case v.binding != nil:
			v.Component.touch(now)
			v.writeWords(t, row)
		default:
			v.Component.touch(now)
			columns := w.lastSpawn.stores[i].columns
			for j := range v.Fields {
				*wordAt(columns[j].data, row) = v.Fields[j].Bits
			}
		}
	}
	e := w.issue()
	t.entities[row], w.slots[e.Index()] = e, newSlot(e, t.id, row)
	w.count++
	w.unlock()
	return e
}

// wholeWords tells whether the value is a struct of float64 that gives every field.
func (v *Value) wholeWords() bool { return v.binding != nil && v.binding.whole && len(v.Fields) == 0 }

// listsWords tells whether the value lists every field in order, and all are float64.
func (v *Value) listsWords() bool {
	fields := v.Component.fields
	for i := range v.Fields {
		if i >= len(fields) || v.Fields[i].Field != i || fields[i].Kind != Float64 {
			return false
		}
	}
	return v.binding == nil && len(v.Fields) == len(fields)
}

func (v *Value) writeWords(t *Table, row int) {
	b := v.binding
	for i, base := range b.bases[int(t.id)*b.words:][:b.words] {
		*wordAt(base, row) = *wordAt(v.source, i)
	}
}

// initRow writes a plain component that a row has just gained.
func (v *Value) initRow(t *Table, row int, now Tick) {
	c, b := v.Component, v.binding
	c.touch(now)
	if v.wholeWords() {
		v.writeWords(t, row)
		return
	}
	store := c.In(t)
	if !v.complete() {
		store.setDefaults(row)
	}
	if b != nil {
		b.write(store, row, v.source)
	}
	for i := range v.Fields {
		if given, column := &v.Fields[i], &store.columns[v.Fields[i].Field]; column.size == 8 {
			*wordAt(column.data, row) = given.Bits
		} else {
			column.set(row, &given.Datum)
		}
	}
}

func (w *World) addQuickly(e Entity, from *Table, fromRow int, v *Value) bool {
	to := w.gain(from, v)
	if to == nil || !to.hasRoom() || from.watched {
		return false
	}
	w.lock()
	c, now := v.Component, w.now()
	gained := c.In(to)
	v.initRow(to, w.moveAcross(e, from, fromRow, to, gained.firstColumn, now), now)
	c.gains++
	w.unlock()
	return true
}

func (w *World) removeQuickly(e Entity, from *Table, fromRow int, c *Component) bool {
	if c == nil || c.world != w || c.needsCleanup() || len(c.removeHooks) > 0 || from.watched {
		return false
	}
	edges := c.edges(from)
	if edges.store == nil || edges.without == nil || !edges.without.hasRoom() {
		return false
	}
	w.lock()
	now := w.now()
	w.moveAcross(e, from, fromRow, edges.without, edges.store.firstColumn, now)
	c.losses++
	c.touch(now)
	w.unlock()
	return true
}

// moveAcross is move for two tables without ticks that differ in one component,
// whose columns start at split. Before and after those, their columns are alike.
func (w *World) moveAcross(e Entity, from *Table, fromRow int, to *Table, split int, now Tick) int {
	if from.clustering != nil {
		from.departFromClusters(fromRow, to)
	}
	row := to.extend(1, now)
	to.entities[row] = e
	copyCells(to.columns[:split], row, from.columns, fromRow)
	if after := min(len(to.columns), len(from.columns)) - split; after > 0 {
		copyCells(to.columns[len(to.columns)-after:], row, from.columns[len(from.columns)-after:], fromRow)
	}
	w.vacate(from, fromRow, now)
	w.slots[e.Index()] = newSlot(e, to.id, row)
	w.moves++
	return row
}

func (w *World) despawnQuickly(e Entity, t *Table, row int) bool {
	if !t.plain || w.removeHooks+len(w.despawnHooks)+len(w.refIndexes) > 0 || t.clustering != nil || t.holders != nil ||
		len(t.entities) == 1 || e.Generation() == maxGeneration || w.membership.get(e.Index()) != 0 {
		return false
	}
	w.lock()
	now, last := w.now(), len(t.entities)-1
	if last%rowsAhead == 0 && last >= 2*rowsAhead {
		// These rows will fill the next gaps.
		t.prefetchAfter(uint32(last - 2*rowsAhead))
	}
	if row%rowsAhead == 0 && row == int(t.disturbances.latest())+1 {
		t.prefetchAfter(uint32(row + rowsAhead)) // a loop is going through the table
	}
	for _, c := range t.components {
		c.touch(now)
	}
	for i := range t.columns {
		if c := &t.columns[i]; c.size == 8 {
			*wordAt(c.data, row) = *wordAt(c.data, last)
		} else {
			c.copyElement(c.at(row), c.at(last))
		}
	}
	moved := t.entities[last]
	t.entities[row] = moved
	t.noteDeparture(row, now)
	w.slots[moved.Index()].row = uint32(row)
	w.slots[e.Index()] = newSlot(e+1, 0, slotFree)
	w.free = append(w.free, e.Index())
	w.count--
	w.unlock()
	return true
}
