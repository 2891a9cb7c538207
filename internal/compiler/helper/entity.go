package helper

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/ecslayout"
)

// These take an entity as scripts see it, or nil. The world's structure cannot
// change during a pass, so their inline forms read its index directly.

// A slot is what the index says of each lane's entity.
type slot struct {
	// table is 0 for an entity that is reserved, and too large for one that does
	// not own its slot. Row is garbage unless it is alive.
	table, row ir.Value
}

func (e emitter) slotOf(k *kernel.Kernel, entity ir.Value) slot {
	id := e.ToInt(entity)
	slots := ir.InputArray(e.Builder, "index", "entity index", ir.Float64, func() []uint64 { return ecslayout.Slots(k.World.Store) })
	word, exists := e.Gather(slots, e.ShiftRight(e.Op(ir.SubInt, id, e.Bits(ecslayout.FirstEntity)), ecslayout.GenerationBits))
	// The generations cancel out if they are equal, and otherwise leave high bits set.
	table := e.ShiftRight(e.Op(ir.Xor, word, e.ShiftLeft(id, 64-ecslayout.GenerationBits)), 32)
	return slot{e.Op(ir.Or, table, e.Op(ir.AndNot, e.Bits(1<<31), exists)), e.Op(ir.And, word, e.Bits(1<<32-1))}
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
