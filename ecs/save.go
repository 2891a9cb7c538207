package ecs

import (
	"encoding/binary"
	"fmt"
	"io"
)

// Save writes everything that the world's future depends on: definitions,
// dormant data, generations, the free list, the order of tables and rows, change
// ticks and removal logs. Hooks, queries and readers are the caller's to make
// again. Columns go out as they lie in memory, with no checksum or compression.
// It only reads the world. O(size of the world).
func (w *World) Save(out io.Writer) error {
	if w.reserved > 0 {
		return fmt.Errorf("cannot save while %d ids are reserved; apply the queued commands first", w.reserved)
	}
	e := &encoder{out: out, anys: w.anys, err: checkByteOrder()}
	e.raw(binary.LittleEndian.AppendUint32([]byte(formatMagic), formatVersion))
	e.header(w)
	e.raw(rawBytes(w.slots))
	e.raw(rawBytes(w.free))
	for _, t := range w.tables[1:] {
		// The rows of an archetype follow from the slots.
		if !t.archetype {
			e.raw(rawBytes(t.entities))
		}
		e.stores(t)
	}
	for _, c := range w.components {
		if c.removals != nil {
			e.removals(c.removals)
		}
	}
	return e.err
}

func (e *encoder) header(w *World) {
	e.number(w.clock.Load())
	e.number(w.moves)
	e.count(len(w.slots))
	e.count(len(w.free))
	e.count(len(w.components))
	for _, c := range w.components {
		e.component(c)
	}
	e.count(len(w.tables) - 1)
	for _, t := range w.tables[1:] {
		e.flags(t.archetype, t.realized)
		e.count(len(t.components))
		for _, c := range t.components {
			e.count(c.id)
		}
		e.count(t.Len())
		e.number(uint64(t.addedAt))
		e.number(uint64(t.removedAt))
		for _, s := range t.stores {
			e.number(s.updatedAt.Load())
		}
	}
	e.endBlock()
}

func (e *encoder) component(c *Component) {
	e.text(c.name)
	e.flags(c.sparse, c.dormant, c.watched, c.removals != nil)
	e.count(len(c.fields))
	for i := range c.fields {
		field := &c.fields[i]
		e.text(field.Name)
		e.text(field.RenamedFrom)
		e.count(int(field.Kind))
		e.flags(field.Cascade)
		e.count(len(field.Names))
		for _, name := range field.Names {
			e.text(name)
		}
		e.number(field.Default.Bits)
		e.text(field.Default.Text)
		if err := e.opaque(field.Default.Any); err != nil {
			e.fail(fmt.Errorf("the default of %s.%s: %w", c.name, field.Name, err))
		}
	}
	e.count(c.declared)
}

func (e *encoder) stores(t *Table) {
	if t.Len() == 0 {
		return
	}
	for _, s := range t.stores {
		for field := range s.columns {
			if err := e.column(s, field); err != nil {
				e.fail(fmt.Errorf("field %s.%s: %w", s.component.name, s.component.fields[field].Name, err))
			}
		}
		if s.ticks != nil {
			e.ticks(s.ticks, t.Len())
		}
	}
}

func (e *encoder) column(s *Store, field int) error {
	c, rows := &s.columns[field], s.table.Len()
	if !c.boxed() {
		e.raw(c.bytes(rows))
		// What Load would refuse must not pass for a good save.
		return s.checkRange(field)
	}
	for row := 0; row < rows && e.err == nil; row++ {
		if datum := c.get(row); c.kind == String {
			e.text(datum.Text)
		} else if err := e.opaque(datum.Any); err != nil {
			return fmt.Errorf("entity %d: %w", s.table.entities[row], err)
		}
		if len(e.block) >= chunkBytes || row == rows-1 {
			e.endBlock()
		}
	}
	return nil
}

// checkRange looks for bytes that are no value of a Bool or Enum field.
func (s *Store) checkRange(field int) error {
	f := &s.component.fields[field]
	if f.Kind != Bool && f.Kind != Enum {
		return nil
	}
	limit := byte(f.limit())
	for row, value := range s.columns[field].bytes(s.table.Len()) {
		if value > limit {
			return fmt.Errorf("entity %d holds %d, which is no value of this %v", s.table.entities[row], value, f.Kind)
		}
	}
	return nil
}

// ticks spells out whole-block marks, so that the bytes do not depend on how
// the rows were marked.
func (e *encoder) ticks(ticks *rowTicks, rows int) {
	e.raw(rawBytes(ticks.added[:rows]))
	chunk := make([]Tick, 0, min(rows, chunkBytes/8))
	for row := range rows {
		if chunk = append(chunk, ticks.changedAt(row)); len(chunk) == cap(chunk) || row == rows-1 {
			e.raw(rawBytes(chunk))
			chunk = chunk[:0]
		}
	}
}

func (e *encoder) removals(log *removalLog) {
	e.number(log.first)
	e.count(log.rows.Len())
	e.flags(log.despawned...)
	e.endBlock()
	e.raw(rawBytes(log.rows.entities))
	e.stores(log.rows)
}
