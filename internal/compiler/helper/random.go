package helper

import (
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/keyed"
)

// Random is a draw from 0 to 1. It takes the pass's key, an entity's id, and as a
// float how many draws that entity has made.
var Random = &ir.Helper{Name: "random", Purity: ir.Pure, Inline: inlineForm(inlineRandom).inline(), Run: func(call *ir.Invocation) {
	keys, entities, counts, out := call.Args[0], call.Args[1], call.Args[2], call.Out
	for _, lane := range call.Lanes {
		out[lane] = ir.Word(keyed.Key(keys[lane]).With(entities[lane]).Float(uint64(int64(ir.Float(counts[lane])))))
	}
}}

func inlineRandom(e emitter, args []ir.Value) (result, done ir.Value) {
	stream := e.mix(e.Op(ir.Xor, args[0], e.wrappingProduct(args[1], keyed.Spread)))
	bits := e.mix(e.Op(ir.AddInt, stream, e.wrappingProduct(e.Op(ir.AddInt, e.ToInt(args[2]), e.Bits(1)), keyed.Golden)))
	// The top 53 bits become a number in two exact parts.
	high := e.sub(e.Op(ir.Or, e.ShiftRight(bits, 12), e.Number(1)), e.Number(1))
	return e.add(high, e.Op(ir.And, e.hasBit(bits, 1<<11), e.Number(0x1p-53))), e.True
}

func (e emitter) mix(x ir.Value) ir.Value {
	for _, round := range keyed.Rounds {
		if x = e.Op(ir.Xor, x, e.ShiftRight(x, int(round.Shift))); round.Factor != 1 {
			x = e.wrappingProduct(x, round.Factor)
		}
	}
	return x
}

// wrappingProduct multiplies whole words, for which neither AVX2 nor NEON has an instruction.
func (e emitter) wrappingProduct(x ir.Value, factor uint64) ir.Value {
	crossed := e.Op(ir.AddInt, e.Op(ir.MulHalves, x, e.Bits(factor>>32)), e.Op(ir.MulHalves, e.ShiftRight(x, 32), e.Bits(factor)))
	return e.Op(ir.AddInt, e.Op(ir.MulHalves, x, e.Bits(factor)), e.ShiftLeft(crossed, 32))
}
