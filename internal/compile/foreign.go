package compile

import (
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// A location is where an entity's component is, as a word: a table's id above a
// row. It is 0 if there is none, and holds until the next structural change.

func locationOf(store *ecs.Store, row int) uint64 {
	return uint64(store.Table().ID())<<32 | uint64(row)
}
func tableOf(location uint64) ecs.TableID { return ecs.TableID(location >> 32) }
func rowOf(location uint64) int           { return int(uint32(location)) }

// locate finds a component of an entity or of nil, and exits on what never was an entity.
func (c *compiler) locate(e value, component *sim.Component) kernel.Value {
	function := c.once("locate", component.Name, func() *kernel.Function {
		return &kernel.Function{Purity: kernel.Stable, Run: func(call *kernel.Call) {
			if len(call.Lanes) > 1 {
				workerOf(call).locateAll(call, component.Stored)
				return
			}
			lane := call.Lanes[0]
			call.Out[lane] = 0
			if store, row := component.Stored.Locate(entityIn(call.Args[0][lane])); store != nil {
				call.Out[lane] = locationOf(store, row)
			}
		}}
	})
	if !e.entity && e.kinds&isNumber != 0 {
		c.tryCall(issued, neverAnEntity, e.bits)
	}
	if e.source != nil {
		// A ref to a dead entity finds nothing either, so it need not be resolved.
		e.bits = e.source.unresolved
	}
	return c.Call(function, c.now.mask, e.bits)
}

// locateAll works in separate short loops, so that cache misses overlap.
func (w *worker) locateAll(call *kernel.Call, component *ecs.Component) {
	entities, words, out := w.located.entities[:len(call.Lanes)], call.Args[0], call.Out
	for i, lane := range call.Lanes {
		entities[i] = entityIn(words[lane])
	}
	tables, rows := &w.located.tables, &w.located.rows
	shared := component.At(component.LocateAll(entities, tables[:], rows[:])) != nil
	for i, lane := range call.Lanes {
		out[lane] = uint64(tables[uint8(i)])<<32 | uint64(rows[uint8(i)])
		if !shared && component.At(tables[uint8(i)]) == nil {
			out[lane] = 0
		}
	}
}

// locationFor returns where a view's component is.
func (c *compiler) locationFor(view value) kernel.Value {
	if view.location != 0 {
		return view.location
	}
	return c.locate(value{kinds: isNumber, bits: view.bits, entity: true}, view.view.component)
}

// loader reads a field at any location.
func (c *compiler) loader(component *sim.Component, field *sim.Field) *kernel.Function {
	return c.once("get", field.String(), func() *kernel.Function {
		function := &kernel.Function{Purity: kernel.Stable, Run: func(call *kernel.Call) {
			for _, lane := range call.Lanes {
				location := call.Args[0][lane]
				if location == 0 {
					call.Trap(lane)
					return
				}
				call.Out[lane] = workerOf(call).load(component, field, location)
			}
		}}
		if isNumeric(field) {
			function.Run = numberLoader(component, field.Number, elements[field.Kind])
		}
		if c.sharedFields[field] {
			function.Purity = kernel.Observes
		}
		return function
	})
}

func (w *worker) load(component *sim.Component, field *sim.Field, location uint64) uint64 {
	store, row := component.Stored.At(tableOf(location)), rowOf(location)
	if field.Kind != ecs.Any {
		return w.storedForm(field, store.Get(field.Number, row))
	}
	w.run.copying.Lock()
	defer w.run.copying.Unlock()
	table, _ := sim.View{Component: component, Entity: store.Table().Entities()[row]}.Get(w.run.world, field) // the component is there
	return w.words.Word(table)
}

// numberLoader is sound because a location's row is in its table.
//
//go:noinline
func numberLoader(component *sim.Component, field int, element kernel.Element) func(*kernel.Call) {
	return func(call *kernel.Call) {
		locations, out := call.Args[0], call.Out
		if lane := call.Lanes[0]; len(call.Lanes) == 1 && locations[lane] != 0 {
			out[lane] = word(element.Read(component.Stored.At(tableOf(locations[lane])).Base(field), rowOf(locations[lane])))
			return
		}
		for lanes := call.Lanes; len(lanes) > 0; {
			table := tableOf(locations[lanes[0]])
			if table == 0 {
				call.Trap(lanes[0])
				return
			}
			base := component.Stored.At(table).Base(field)
			for ; len(lanes) > 0 && tableOf(locations[lanes[0]]) == table; lanes = lanes[1:] {
				out[lanes[0]] = word(element.Read(base, rowOf(locations[lanes[0]])))
			}
		}
	}
}

// storer writes a field at any location at once, for a serial kernel.
//
//go:noinline
func storer(component *sim.Component, field *sim.Field) *kernel.Function {
	return &kernel.Function{Name: "set " + field.String(), Run: func(call *kernel.Call) {
		w, location, stored := workerOf(call), call.Args[0][0], call.Args[1][0]
		if w.speculation.active {
			w.speculation.write(call, component.Stored, field)
			return
		}
		store, row := component.Stored.At(tableOf(location)), rowOf(location)
		switch {
		case location == 0:
			call.Trap(0)
		case field.Kind == ecs.Float64 && !field.Coordinate():
			// The location's row is in this store, and the kind gives the size.
			cell := (*uint64)(unsafe.Add(store.Base(field.Number), row*8))
			w.remember(call, undo{cell: cell, old: *cell})
			*cell = stored
			store.MarkChanged(row)
		case field.Cascade && stored != heap.Nil && w.run.store.Resolve(entityIn(stored)) == 0:
			call.Trap(0)
		default:
			view := sim.View{Component: component, Entity: store.Table().Entities()[row]}
			w.remember(call, undo{view: view, field: field, old: w.storedForm(field, store.Get(field.Number, row))})
			w.run.fail(view.SetDatum(w.run.world, field, datumOf(w.words, field, stored)))
		}
	}}
}

// A refSource says that a value is, or is a view of, what one of the visited
// entity's refs held when the batch began.
type refSource struct {
	column int
	// unresolved is that ref as a number, whether or not its target is alive.
	unresolved kernel.Value
}

// A lookahead lists the fields that a serial kernel uses through one ref. Taking
// one entity at a time, it would wait for each of them to come from memory.
type lookahead struct {
	column    int
	component *sim.Component
	fields    []*sim.Field
}

func (c *compiler) noteLookahead(view value, field *sim.Field) {
	if view.source == nil || !isNumeric(field) {
		return
	}
	for _, l := range c.lookaheads {
		if l.column == view.source.column && l.component == view.view.component {
			l.fields = union(l.fields, []*sim.Field{field}, maxSlots)
			return
		}
	}
	c.lookaheads = append(c.lookaheads, &lookahead{view.source.column, view.view.component, []*sim.Field{field}})
}

func (l *lookahead) prefetch(s *station, n int) {
	// The feed has connected this column, with a ref for each lane.
	targets, rows := unsafe.Slice((*ecs.Entity)(s.frame.Columns[l.column]), n), s.located.rows[:n]
	tables := s.located.tables[:n]
	l.component.Stored.LocateAll(targets, tables, rows)
	// Targets are mostly of one archetype, so the first that is found stands for all.
	var store *ecs.Store
	kept := rows[:0]
	for i, table := range tables {
		if store == nil {
			store = l.component.Stored.At(table)
		}
		if store != nil && store.Table().ID() == table {
			kept = append(kept, rows[i])
		}
	}
	for _, field := range l.fields {
		if store != nil {
			kernel.Touch(store.Base(field.Number), elements[field.Kind].Size(), kept)
		}
	}
}
