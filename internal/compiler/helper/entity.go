package helper

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/ecslayout"
	"github.com/ncsrun/ncs/internal/sim"
)

// These take an entity as scripts see it, or nil. The world's structure cannot
// change during a pass, so their inline forms read its index directly.

// A slot is what the index says of each lane's entity.
type slot struct {
	// table is 0 for an entity that is reserved, and too large for one that does
	// not own its slot. Row is garbage unless it is alive.
	table, row ir.Value
	// exists is off if the index has no such slot.
	exists ir.Value
}

func (e emitter) slotOf(k *kernel.Kernel, entity ir.Value) slot {
	id := e.ToInt(entity)
	slots := ir.InputArray(e.Builder, "index", "entity index", ir.Float64, func() []uint64 { return ecslayout.Slots(k.World.Store) })
	word, exists := e.Gather(slots, e.ShiftRight(e.Op(ir.SubInt, id, e.Bits(ecslayout.FirstEntity)), ecslayout.GenerationBits))
	// The generations cancel out if they are equal, and otherwise leave high bits set.
	table := e.ShiftRight(e.Op(ir.Xor, word, e.ShiftLeft(id, 64-ecslayout.GenerationBits)), 32)
	return slot{e.Op(ir.Or, table, e.Op(ir.AndNot, e.Bits(1<<31), exists)), e.Op(ir.And, word, e.Bits(1<<32-1)), exists}
}

func (e emitter) ownsSlot(s slot) ir.Value {
	return e.Op(ir.LessInt, s.table, e.Bits(1<<(32-ecslayout.GenerationBits)))
}

func (e emitter) isAlive(s slot) ir.Value {
	return e.Op(ir.AndNot, e.ownsSlot(s), e.Op(ir.Same, s.table, e.False))
}

// resolves is World.Resolve as a mask.
func (e emitter) resolves(s slot) ir.Value {
	return e.Op(ir.Or, e.isAlive(s), e.all(e.ownsSlot(s), e.Op(ir.Same, s.row, e.Bits(ecslayout.ReservedRow))))
}

// PerEntity makes a helper from a question about one entity, to which the answer for nil is no.
//
//go:noinline
func PerEntity(name string, holds func(ecs.Entity) bool) *ir.Helper {
	return &ir.Helper{Name: name, Purity: ir.Stable, Run: func(call *ir.Invocation) {
		for _, lane := range call.Lanes {
			e := call.Args[0][lane]
			call.Out[lane] = ir.Mask(e != kernel.Nil && holds(kernel.EntityIn(e)))
		}
	}}
}

// Alive is ncs.alive.
func Alive(k *kernel.Kernel) *ir.Helper {
	h := PerEntity("alive", func(e ecs.Entity) bool { return k.World.Store.Alive(e) })
	h.Inline = inlineForm(func(e emitter, args []ir.Value) (_, _ ir.Value) { return e.isAlive(e.slotOf(k, args[0])), e.True }).inline()
	return h
}

// Issued tells whether any number is an entity, live or not.
func Issued(k *kernel.Kernel) *ir.Helper {
	return &ir.Helper{Name: "issued", Purity: ir.Stable, Run: func(call *ir.Invocation) {
		for _, lane := range call.Lanes {
			_, issued := k.World.EntityNumber(ir.Float(call.Args[0][lane]))
			call.Out[lane] = ir.Mask(issued)
		}
	}, Inline: inlineForm(func(e emitter, args []ir.Value) (_, _ ir.Value) {
		x := args[0]
		whole := e.Op(ir.Equal, x, e.Op(ir.Floor, x))
		issued := e.all(whole, e.isAlive(e.slotOf(k, x)))
		return issued, e.Op(ir.Or, issued, e.Not(whole))
	}).inline()}
}

// Resolve reads a ref, which is nil once its target is dead.
func Resolve(k *kernel.Kernel) *ir.Helper {
	return &ir.Helper{Name: "resolve", Purity: ir.Stable, Run: func(call *ir.Invocation) {
		for _, lane := range call.Lanes {
			call.Out[lane] = kernel.EntityWord(k.World.Store.Resolve(kernel.EntityIn(call.Args[0][lane])))
		}
	}, Inline: inlineForm(func(e emitter, args []ir.Value) (_, _ ir.Value) {
		return e.Op(ir.Select, e.resolves(e.slotOf(k, args[0])), args[0], e.Bits(kernel.Nil)), e.True
	}).inline()}
}

// byTable is an array with a word for each table, which is 0 where it has no rows of the component.
func (e emitter) byTable(k *kernel.Kernel, component *sim.Component, name string, word func(*ecs.Store) uint64) ir.Array {
	var words []uint64
	return ir.Array{
		Address: e.Input(name, name, func() uint64 {
			words = words[:0]
			for table := range ecs.TableID(ecslayout.Tables(k.World.Store)) {
				if words = append(words, 0); table > 0 {
					if store := component.Stored.At(table); store != nil && store.Table().Len() > 0 {
						words[table] = word(store)
					}
				}
			}
			return ir.Address(words)
		}),
		Length: e.Input("tables", "table count", func() uint64 { return uint64(ecslayout.Tables(k.World.Store)) }),
	}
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

// Has is ncs.has. A sparse set has an index of its own, which is left to Go.
func Has(k *kernel.Kernel, component *sim.Component) *ir.Helper {
	h := &ir.Helper{Name: "has " + component.Name, Purity: ir.Stable, Run: func(call *ir.Invocation) {
		tables, _ := locateAll(call, component)
		for i, lane := range call.Lanes {
			call.Out[lane] = ir.Mask(component.Stored.At(tables[uint8(i)]) != nil)
		}
	}}
	if inTables(component) {
		h.Inline = inlineForm(func(e emitter, args []ir.Value) (_, _ ir.Value) {
			has, inside := e.Gather(e.byTable(k, component, "has("+component.Name+")", func(*ecs.Store) uint64 { return ir.On }), e.slotOf(k, args[0]).table)
			return e.all(has, inside), e.True
		}).inline()
	}
	return h
}

func inTables(component *sim.Component) bool {
	return component.Stored != nil && !component.Stored.Sparse()
}

// Field gives the stored form of a field, and garbage for an entity without the component.
func Field(k *kernel.Kernel, component *sim.Component, field *sim.Field) *ir.Helper {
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
	if !inTables(component) || field.Kind == ecs.String {
		return h
	}
	h.Inline = inlineForm(func(e emitter, args []ir.Value) (result, done ir.Value) {
		s := e.slotOf(k, args[0])
		// The store keeps its column alive, and where it is until the pass has ended.
		column, inside := e.Gather(e.byTable(k, component, "&"+field.String(), func(store *ecs.Store) uint64 { return uint64(uintptr(store.Base(field.Number))) }), s.table)
		found := e.Op(ir.AndNot, inside, e.Op(ir.Same, column, e.False))
		result = e.Fetch(element, e.Op(ir.Select, found, column, e.Bits(ir.Address[byte](nil))), e.Op(ir.And, s.row, found))
		if field.Kind == ecs.Ref {
			result = e.ToFloat(result)
		}
		return result, e.True
	}).inline()
	return h
}
