package ecs

import (
	"fmt"
	"io"

	"github.com/ncsrun/ncs/internal/wire"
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
	e := &saver{Writer: wire.NewWriter(out), anys: w.anys}
	e.Fail(checkByteOrder())
	e.Raw([]byte(formatMagic))
	e.Fixed(uint32(wire.Version))
	e.header(w)
	e.Raw(rawBytes(w.slots))
	e.Raw(rawBytes(w.free))
	for _, t := range w.tables[1:] {
		// The rows of an archetype follow from the slots.
		if !t.archetype {
			e.Raw(rawBytes(t.entities))
		}
		e.stores(t)
	}
	for _, c := range w.components {
		if c.removals != nil {
			e.removals(c.removals)
		}
	}
	return e.Flush()
}

type saver struct {
	*wire.Writer
	anys    AnyHandler
	scratch []byte
}

// opaque writes an Any value, as the handler encodes it.
func (e *saver) opaque(value any) (err error) {
	if e.Bool(value != nil); value != nil {
		e.scratch, err = e.anys.Encode(e.scratch[:0], value)
		e.Count(len(e.scratch))
		e.Raw(e.scratch)
	}
	return err
}

func (e *saver) header(w *World) {
	e.BeginBlock()
	e.Uint(w.clock.Load())
	e.Uint(w.moves)
	e.Count(len(w.slots))
	e.Count(len(w.free))
	e.Count(len(w.components))
	for _, c := range w.components {
		e.component(c)
	}
	e.Count(len(w.tables) - 1)
	for _, t := range w.tables[1:] {
		e.Bool(t.archetype, t.realized)
		e.Count(len(t.components))
		for _, c := range t.components {
			e.Count(c.id)
		}
		e.Count(t.Len())
		e.Uint(uint64(t.addedAt))
		e.Uint(uint64(t.removedAt))
		for _, s := range t.stores {
			e.Uint(s.updatedAt.Load())
		}
	}
	e.EndBlock()
}

func (e *saver) component(c *Component) {
	e.Text(c.name)
	e.Bool(c.sparse, c.dormant, c.watched, c.removals != nil)
	e.Count(len(c.fields))
	for i := range c.fields {
		field := &c.fields[i]
		e.Text(field.Name)
		e.Text(field.RenamedFrom)
		e.Count(int(field.Kind))
		e.Bool(field.Cascade)
		e.Texts(field.Names)
		e.Uint(field.Default.Bits)
		e.Text(field.Default.Text)
		if err := e.opaque(field.Default.Any); err != nil {
			e.Fail(fmt.Errorf("the default of %s.%s: %w", c.name, field.Name, err))
		}
	}
	e.Count(c.declared)
}

func (e *saver) stores(t *Table) {
	if t.Len() == 0 {
		return
	}
	for _, s := range t.stores {
		for field := range s.columns {
			if err := e.column(s, field); err != nil {
				e.Fail(fmt.Errorf("field %s.%s: %w", s.component.name, s.component.fields[field].Name, err))
			}
		}
		if s.ticks != nil {
			e.ticks(s.ticks, t.Len())
		}
	}
}

func (e *saver) column(s *Store, field int) error {
	c, rows := &s.columns[field], s.table.Len()
	if !c.boxed() {
		e.Raw(c.bytes(rows))
		// What Load would refuse must not pass for a good save.
		return s.checkRange(field)
	}
	for row := 0; row < rows && e.Err() == nil; {
		for e.BeginBlock(); row < rows && len(e.Buffered()) < chunkBytes; row++ {
			if datum := c.get(row); c.kind == String {
				e.Text(datum.Text)
			} else if err := e.opaque(datum.Any); err != nil {
				return fmt.Errorf("entity %d: %w", s.table.entities[row], err)
			}
		}
		e.EndBlock()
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
func (e *saver) ticks(ticks *rowTicks, rows int) {
	e.Raw(rawBytes(ticks.added[:rows]))
	chunk := make([]Tick, 0, min(rows, chunkBytes/8))
	for row := range rows {
		if chunk = append(chunk, ticks.changedAt(row)); len(chunk) == cap(chunk) || row == rows-1 {
			e.Raw(rawBytes(chunk))
			chunk = chunk[:0]
		}
	}
}

func (e *saver) removals(log *removalLog) {
	e.BeginBlock()
	e.Uint(log.first)
	e.Count(log.rows.Len())
	e.Bool(log.despawned...)
	e.EndBlock()
	e.Raw(rawBytes(log.rows.entities))
	e.stores(log.rows)
}
