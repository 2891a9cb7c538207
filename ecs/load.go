package ecs

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// Load reads what Save wrote, and no further, into a new world. The handler,
// which may be nil if there are no Any values, becomes the world's. Data that
// would not make a consistent world gives an error that wraps ErrDamaged, and a
// length in it is believed only as far as data arrives to back it. A changed
// field value cannot be detected: that takes a checksum around the stream.
// O(size of the world).
func Load(in io.Reader, handler AnyHandler) (*World, error) {
	w := NewWorld()
	w.SetAnyHandler(handler)
	l := &loader{decoder: decoder{in: in, anys: w.anys, err: checkByteOrder()}, world: w}
	for _, step := range []func(){l.signature, l.header, l.slots, l.freeList, l.archetypeRows, l.tables, l.removalLogs} {
		if step(); l.err != nil {
			return nil, l.err
		}
	}
	for _, c := range w.components {
		c.reindexRefs()
	}
	return w, nil
}

// loader holds what the header promises until the data bears it out.
type loader struct {
	decoder
	world                *World
	slotCount, freeCount int
	rows                 []int // by table id
}

func (l *loader) signature() {
	start := make([]byte, len(formatMagic)+4)
	if l.raw(start); string(start[:len(formatMagic)]) != formatMagic {
		l.damaged("it does not start as a saved world does")
	}
	if version := binary.LittleEndian.Uint32(start[len(formatMagic):]); l.err == nil && version != formatVersion {
		l.err = fmt.Errorf("the saved world has format %d, and this release reads format %d", version, formatVersion)
	}
}

func (l *loader) header() {
	w := l.world
	l.beginBlock()
	w.clock.Store(max(1, l.number(maxCounter)))
	w.moves = l.number(maxCounter)
	l.slotCount = l.count(maxSlots - pageSize)
	l.freeCount = l.count(l.slotCount)
	var sparse []*Component
	for left := l.items(); left > 0 && l.err == nil; left-- {
		if c := l.component(); c.sparse {
			sparse = append(sparse, c)
		}
	}
	l.rows = []int{0}
	for left := l.count(maxTables - 1); left > 0 && l.err == nil; left-- {
		l.table()
	}
	if len(l.rows) != len(w.tables) {
		l.damaged("it has no tables")
	}
	for _, c := range sparse {
		if c.set == nil {
			l.damaged("sparse component %q has no set", c.name)
		}
		if l.err == nil {
			c.becomeSparse()
		}
	}
	l.endBlock()
}

func (l *loader) component() *Component {
	name := l.text()
	if l.world.byName[name] != nil {
		l.damaged("component %q appears twice", name)
	}
	c := l.world.addComponent(name)
	c.sparse, c.dormant, c.watched = l.flag(), l.flag(), l.flag()
	logged := l.flag()
	for left := l.items(); left > 0 && l.err == nil; left-- {
		field := Field{Name: l.text(), RenamedFrom: l.text(), Kind: Kind(l.count(int(kindCount) - 1)), Cascade: l.flag()}
		for range l.count(maxEnumNames) {
			field.Names = append(field.Names, l.text())
		}
		field.Default = Datum{Bits: l.number(math.MaxUint64), Text: l.text(), Any: l.opaque()}
		c.fields = append(c.fields, field)
	}
	c.declared = l.count(len(c.fields))
	if err := (&Definition{Name: name, Fields: c.fields}).validate(); err != nil {
		l.damaged("%w", err)
	}
	if logged {
		c.removalLog()
	}
	return c
}

func (l *loader) table() {
	w := l.world
	archetype, realized := l.flag(), l.flag()
	var components []*Component
	for left := l.count(len(w.components)); left > 0 && l.err == nil; left-- {
		c := w.components[l.count(len(w.components)-1)]
		if len(components) > 0 && components[len(components)-1].id >= c.id {
			l.damaged("the components of a table are out of order")
		}
		components = append(components, c)
	}
	rows := l.count(l.slotCount)
	var t *Table
	switch first := len(l.rows) == int(rootTable); {
	case l.err != nil:
		return
	case first && archetype && len(components) == 0:
		t = w.tables[rootTable]
	case !first && archetype && w.bySignature[signature(components)] == nil:
		t = w.addArchetype(components)
	case !first && !archetype && realized && len(components) == 1 && components[0].set == nil:
		t = w.addTable(components)
		components[0].set = t
	default:
		l.damaged("table %d is out of place or appears twice", len(l.rows))
		return
	}
	for _, c := range components {
		if rows > 0 && c.sparse == archetype {
			l.damaged("component %q has rows outside its storage", c.name)
		}
	}
	if realized {
		t.realize()
	} else if rows > 0 {
		l.damaged("an unused table has rows")
	}
	now := w.clock.Load()
	t.addedAt, t.removedAt = Tick(l.number(now)), Tick(l.number(now))
	for _, s := range t.stores {
		updated := l.number(now)
		s.updatedAt.Store(updated)
		// A store that is marked at this tick takes it that its component is too.
		s.component.changedAt.Store(max(updated, s.component.changedAt.Load()))
	}
	l.rows = append(l.rows, rows)
}
