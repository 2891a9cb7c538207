package helper

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/ecslayout"
	"github.com/ncsrun/ncs/internal/sim"
)

// Stored is a component, as a kernel finds it for entities other than the visited one.
type Stored struct {
	Kernel    *kernel.Kernel
	Component *sim.Component
	// OneTable is set if the kernel runs only while there is an OnlyStore.
	OneTable bool
}

// inTables reports whether the world's index finds it. A sparse set has its own, which is left to Go.
func (s Stored) inTables() bool {
	return s.Kernel.World != nil && s.Component.Stored != nil && !s.Component.Stored.Sparse()
}

// stores yields those that have rows.
func (s Stored) stores(yield func(*ecs.Store) bool) {
	for table := range ecs.TableID(ecslayout.Tables(s.Kernel.World.Store)) {
		if store := s.Component.Stored.At(table); store != nil && store.Table().Len() > 0 && !yield(store) {
			return
		}
	}
}

// OnlyStore returns the store of the one table that has rows of the component, or else nil.
func (s Stored) OnlyStore() (only *ecs.Store) {
	if !s.inTables() {
		return nil
	}
	for store := range s.stores {
		if only != nil {
			return nil
		}
		only = store
	}
	return only
}

// ofStore gives a word about the store that has each lane's row, and the lanes that have one.
// The others get fallback.
func (e emitter) ofStore(s Stored, table ir.Value, name string, word func(*ecs.Store) uint64, fallback ir.Value) (result, found ir.Value) {
	if s.OneTable {
		only := e.Input("table("+s.Component.Name+")", [2]any{s.Component, "table"}, func() uint64 { return uint64(s.OnlyStore().Table().ID()) })
		return e.Input(name, name, func() uint64 { return word(s.OnlyStore()) }), e.Op(ir.Same, table, only)
	}
	var words []uint64
	count := func() uint64 { return uint64(ecslayout.Tables(s.Kernel.World.Store)) }
	result, inside := e.Gather(ir.Array{Length: e.Input("tables", "table count", count), Address: e.Input(name, name, func() uint64 {
		words = append(words[:0], make([]uint64, count())...)
		for store := range s.stores {
			words[store.Table().ID()] = word(store)
		}
		return ir.Address(words)
	})}, table)
	found = e.Op(ir.AndNot, inside, e.Op(ir.Same, result, e.False))
	return e.Op(ir.Select, found, result, fallback), found
}

// locateAll finds the rows of a call's lanes in a short loop, so that cache misses overlap.
func locateAll(call *ir.Invocation, component *sim.Component) (tables *[ir.Lanes]ecs.TableID, rows *[ir.Lanes]uint32) {
	t := kernel.ThreadOf(call)
	for i, lane := range call.Lanes {
		t.Entities[uint8(i)] = kernel.EntityIn(call.Args[0][lane])
	}
	component.Stored.LocateAll(t.Entities[:len(call.Lanes)], t.Tables[:], t.Rows[:])
	return &t.Tables, &t.Rows
}

// Has is ncs.has.
func Has(s Stored) *ir.Helper {
	component := s.Component
	h := &ir.Helper{Name: "has " + component.Name, Purity: ir.Stable, Run: func(call *ir.Invocation) {
		tables, _ := locateAll(call, component)
		for i, lane := range call.Lanes {
			call.Out[lane] = ir.Mask(component.Stored.At(tables[uint8(i)]) != nil)
		}
	}}
	if s.inTables() {
		h.Inline = inlineForm(func(e emitter, args []ir.Value) (_, _ ir.Value) {
			_, found := e.ofStore(s, e.slotOf(s.Kernel, args[0]).table, "has("+component.Name+")", func(*ecs.Store) uint64 { return 1 }, e.False)
			return found, e.True
		}).inline()
	}
	return h
}

// Field gives the stored form of a field, and garbage for an entity without the component.
func Field(s Stored, field *sim.Field) *ir.Helper {
	component := s.Component
	element, numeric := kernel.ElementOf(field)
	h := &ir.Helper{Name: "get " + field.String(), Purity: ir.Stable, Run: func(call *ir.Invocation) {
		tables, rows := locateAll(call, component)
		for i, lane := range call.Lanes {
			switch store, row := component.Stored.At(tables[uint8(i)]), int(rows[uint8(i)]); {
			case store == nil:
			case numeric:
				call.Out[lane] = element.Read(store.Base(field.Number), row)
			case field.Kind == ecs.Ref:
				call.Out[lane] = ir.Word(float64(element.Read(store.Base(field.Number), row)))
			default:
				call.Out[lane] = kernel.ThreadOf(call).StringWord(store.Get(field.Number, row).Text)
			}
		}
	}}
	if !s.inTables() || field.Kind == ecs.String {
		return h
	}
	h.Inline = inlineForm(func(e emitter, args []ir.Value) (result, done ir.Value) {
		slot := e.slotOf(s.Kernel, args[0])
		// The store keeps its column alive, and where it is until the pass has ended.
		column, found := e.ofStore(s, slot.table, "&"+field.String(),
			func(store *ecs.Store) uint64 { return uint64(uintptr(store.Base(field.Number))) }, e.Bits(ir.Address[byte](nil)))
		result = e.Fetch(element, column, e.Op(ir.And, slot.row, found))
		if field.Kind == ecs.Ref {
			result = e.ToFloat(result)
		}
		return result, e.True
	}).inline()
	return h
}
