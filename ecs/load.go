package ecs

import (
	"errors"
	"fmt"
	"io"

	"github.com/ncsrun/ncs/internal/wire"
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
	l := &loader{Reader: wire.NewReader(in), world: w}
	l.Fail(checkByteOrder())
	for _, step := range []func(){l.signature, l.header, l.slots, l.freeList, l.archetypeRows, l.tables, l.removalLogs} {
		step()
		if _, damaged := errors.AsType[wire.Damage](l.Err()); damaged {
			return nil, fmt.Errorf("%w: %w", ErrDamaged, l.Err())
		} else if l.Err() != nil {
			return nil, l.Err()
		}
	}
	for _, c := range w.components {
		c.reindexRefs()
	}
	return w, nil
}

// loader holds what the header promises until the data bears it out.
type loader struct {
	*wire.Reader
	world                *World
	slotCount, freeCount int
	rows                 []int // by table id
}

func (l *loader) signature() {
	start := make([]byte, len(formatMagic))
	if l.Raw(start); string(start) != formatMagic {
		l.Damaged("it does not start as a saved world does")
	}
	var version uint32
	l.Fixed(&version)
	l.ReadVersion(uint64(version))
}

// opaque reads an Any value, as the handler decodes it.
func (l *loader) opaque() any {
	if !l.Bool() {
		return nil
	}
	data := l.Bytes()
	if l.Err() != nil {
		return nil
	}
	value, err := l.world.anys.Decode(data)
	if err != nil {
		l.Damaged("%w", err)
	}
	return value
}

func (l *loader) header() {
	w := l.world
	l.BeginBlock()
	w.clock.Store(max(1, l.UintUpTo(maxCounter)))
	w.moves = l.UintUpTo(maxCounter)
	l.slotCount = l.CountUpTo(maxSlots - pageSize)
	l.freeCount = l.CountUpTo(l.slotCount)
	var sparse []*Component
	for range l.Times {
		if c := l.component(); c.sparse {
			sparse = append(sparse, c)
		}
	}
	l.rows = []int{0}
	for left := l.CountUpTo(maxTables - 1); left > 0 && l.Err() == nil; left-- {
		l.table()
	}
	if len(l.rows) != len(w.tables) {
		l.Damaged("it has no tables")
	}
	for _, c := range sparse {
		if c.set == nil {
			l.Damaged("sparse component %q has no set", c.name)
		}
		if l.Err() == nil {
			c.becomeSparse()
		}
	}
	l.EndBlock()
}

func (l *loader) component() *Component {
	name := l.Text()
	if l.world.byName[name] != nil {
		l.Damaged("component %q appears twice", name)
	}
	c := l.world.addComponent(name)
	c.sparse, c.dormant, c.watched = l.Bool(), l.Bool(), l.Bool()
	logged := l.Bool()
	for range l.Times {
		field := Field{Name: l.Text(), RenamedFrom: l.Text(), Kind: Kind(l.CountUpTo(int(kindCount) - 1)), Cascade: l.Bool()}
		field.Names = l.Texts()
		field.Default = Datum{Bits: l.Uint(), Text: l.Text(), Any: l.opaque()}
		c.fields = append(c.fields, field)
	}
	c.declared = l.CountUpTo(len(c.fields))
	if err := (&Definition{Name: name, Fields: c.fields}).validate(); err != nil {
		l.Damaged("%w", err)
	}
	if logged {
		c.removalLog()
	}
	return c
}

func (l *loader) table() {
	w := l.world
	archetype, realized := l.Bool(), l.Bool()
	var components []*Component
	for left := l.CountUpTo(len(w.components)); left > 0 && l.Err() == nil; left-- {
		c := w.components[l.CountUpTo(len(w.components)-1)]
		if len(components) > 0 && components[len(components)-1].id >= c.id {
			l.Damaged("the components of a table are out of order")
		}
		components = append(components, c)
	}
	rows := l.CountUpTo(l.slotCount)
	var t *Table
	switch first := len(l.rows) == int(rootTable); {
	case l.Err() != nil:
		return
	case first && archetype && len(components) == 0:
		t = w.tables[rootTable]
	case !first && archetype && w.bySignature[signature(components)] == nil:
		t = w.addArchetype(components)
	case !first && !archetype && realized && len(components) == 1 && components[0].set == nil:
		t = w.addTable(components)
		components[0].set = t
	default:
		l.Damaged("table %d is out of place or appears twice", len(l.rows))
		return
	}
	for _, c := range components {
		if rows > 0 && c.sparse == archetype {
			l.Damaged("component %q has rows outside its storage", c.name)
		}
	}
	if realized {
		t.realize()
	} else if rows > 0 {
		l.Damaged("an unused table has rows")
	}
	now := w.clock.Load()
	t.addedAt, t.removedAt = Tick(l.UintUpTo(now)), Tick(l.UintUpTo(now))
	for _, s := range t.stores {
		updated := l.UintUpTo(now)
		s.updatedAt.Store(updated)
		// A store that is marked at this tick takes it that its component is too.
		s.component.changedAt.Store(max(updated, s.component.changedAt.Load()))
	}
	l.rows = append(l.rows, rows)
}
