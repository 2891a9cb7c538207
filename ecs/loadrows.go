package ecs

import "github.com/bits-and-blooms/bitset"

func (l *loader) slots() {
	w := l.world
	w.slots = readArray[slot](l.Reader, l.slotCount, slotCapacity(0, l.slotCount)-l.slotCount)
	w.pageSlots()
}

func (l *loader) freeList() {
	w := l.world
	w.free = readArray[uint32](l.Reader, l.freeCount, 0)
	var listed bitset.BitSet
	for _, index := range w.free {
		if int(index) >= len(w.slots) || w.slots[index].table() != 0 || w.slots[index].row != slotFree ||
			listed.Test(uint(index)) {
			l.Damaged("slot %d cannot be on the free list", index)
			return
		}
		listed.Set(uint(index))
	}
}

// archetypeRows rebuilds each archetype's entities from the slots. No row is
// claimed twice and the totals agree, so every row is claimed.
func (l *loader) archetypeRows() {
	w := l.world
	rows := make([][]Entity, len(w.tables))
	for _, t := range w.tables[1:] {
		if length := l.rows[t.id]; t.archetype && length > 0 {
			if w.count += length; w.count > len(w.slots) {
				l.Damaged("its tables have more rows than there are entities")
				return
			}
			t.entities = resized(t.entities, grownCapacity(0, length))[:length]
			rows[t.id] = t.entities
			t.flip()
		}
	}
	free, retired := 0, 0
	for index, s := range w.slots {
		switch table := int(s.table()); {
		case table < len(rows) && int(s.row) < len(rows[table]) && rows[table][s.row] == 0:
			rows[table][s.row] = newEntity(uint32(index), s.generation())
		case table == 0 && s.row == slotFree:
			free++
		case table == 0 && s.row == slotRetired && s.generation() == maxGeneration:
			retired++
		default:
			l.Damaged("slot %d names a row that it cannot have", index)
			return
		}
	}
	if free != len(w.free) || w.count+free+retired != len(w.slots) {
		l.Damaged("its slots, rows and free list disagree")
	}
}

func (l *loader) tables() {
	for _, t := range l.world.tables[1:] {
		if !t.archetype {
			t.entities = readArray[Entity](l.Reader, l.rows[t.id], 0)
			for row, e := range t.entities {
				if !l.world.Alive(e) || t.components[0].Has(e) {
					l.Damaged("entity %d cannot be in the set of %q", e, t.components[0].name)
					return
				}
				t.components[0].enrol(e, row)
			}
		}
		l.stores(t)
	}
}

// stores reads the columns of a table whose entities are known. Each column is
// allocated only once the one before it has arrived.
func (l *loader) stores(t *Table) {
	if t.Len() == 0 {
		return
	}
	for _, s := range t.stores {
		for field := 0; field < len(s.columns) && l.Err() == nil; field++ {
			l.column(s, field)
		}
		if s.ticks != nil && l.Err() == nil {
			l.ticks(s.ticks, t)
		}
	}
	t.fresh = t.Len()
	t.account()
}

func (l *loader) column(s *Store, field int) {
	c, rows := &s.columns[field], s.table.Len()
	*c = newColumn(c.kind, cap(s.table.entities))
	if c.boxed() {
		l.boxedColumn(c, rows)
		return
	}
	l.Raw(c.bytes(rows))
	if err := s.checkRange(field); err != nil {
		l.Damaged("field %s.%s: %w", s.component.name, s.component.fields[field].Name, err)
	}
	if c.kind == Ref {
		// A ref that reads as none must not come alive with a future id.
		targets := elements[Entity](c, rows)
		for row, target := range targets {
			if !l.world.Issued(target) {
				targets[row] = 0
			}
		}
	}
}

func (l *loader) boxedColumn(c *column, rows int) {
	for row := 0; row < rows && l.Err() == nil; row++ {
		if l.Left() == 0 {
			l.EndBlock()
			l.BeginBlock()
		}
		if c.kind == String {
			c.set(row, &Datum{Text: l.Text()})
		} else {
			c.set(row, &Datum{Any: l.opaque()})
		}
	}
	l.EndBlock()
}

func (l *loader) ticks(ticks *rowTicks, t *Table) {
	ticks.resize(0, cap(t.entities))
	l.Raw(rawBytes(ticks.added[:t.Len()]))
	l.Raw(rawBytes(ticks.changed[:t.Len()]))
	now := l.world.now()
	for row := range t.Len() {
		added, changed := ticks.added[row], ticks.changed[row]
		if added > changed || changed > now {
			l.Damaged("a row has impossible change ticks")
			return
		}
		ticks.place(row, added, changed)
	}
}

func (l *loader) removalLogs() {
	for _, c := range l.world.components {
		log := c.removals
		if log == nil {
			continue
		}
		l.BeginBlock()
		log.first = l.UintUpTo(maxCounter)
		log.despawned = make([]bool, l.CountUpTo(l.Left()))
		for i := range log.despawned {
			log.despawned[i] = l.Bool()
		}
		l.EndBlock()
		log.rows.entities = readArray[Entity](l.Reader, len(log.despawned), 0)
		for _, e := range log.rows.entities {
			if !l.world.Issued(e) {
				l.Damaged("the removals of %q name %d, which was never an entity", c.name, e)
			}
		}
		l.stores(log.rows)
	}
}
