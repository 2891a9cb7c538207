package arm64

import (
	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// Vector is the vector back end for NEON.
var Vector = &vector.Target{
	Name: "neon", Width: 2, Registers: vecScratch,
	MemoryOperand: func(ir.Op) int { return -1 }, NewAssembler: func() vector.Assembler { return &vecAssembler{} },
}

// vecScratch and the register after it are kept free for conversions.
const vecScratch = 30

// vecOps has the lane-wise operations that are one instruction, on two doubles or words.
var vecOps = map[ir.Op]uint32{
	ir.Sqrt: 0x6ee1f800, ir.Round: 0x4e618800, ir.Floor: 0x4e619800, ir.Ceil: 0x4ee18800, ir.Trunc: 0x4ee19800,
	ir.Add: 0x4e60d400, ir.Sub: 0x4ee0d400, ir.Mul: 0x6e60dc00, ir.Div: 0x6e60fc00,
	ir.Equal: 0x4e60e400, ir.Same: 0x6ee08c00, ir.And: 0x4e201c00, ir.Or: vecORR, ir.Xor: 0x6e201c00, ir.AndNot: 0x4e601c00,
	ir.AddInt: 0x4ee08400, ir.SubInt: 0x6ee08400,
}

// vecGreater has the comparisons that NEON has only the other way round.
var vecGreater = map[ir.Op]uint32{ir.Less: vecFCMGT, ir.LessEqual: 0x6e60e400, ir.LessInt: 0x4ee03400}

func (a *vecAssembler) Op(op ir.Op, to vector.Register, args []vector.Place) {
	var r [3]vector.Register
	for i, arg := range args {
		r[i] = arg.Register()
	}
	switch op {
	case ir.Less, ir.LessEqual, ir.LessInt:
		a.simd(vecGreater[op], to, r[1], r[0])
	case ir.Min: // FMIN and FMINNM both differ from the IR about NaN and zeros
		a.simd(vecFCMGT, vecScratch, r[1], r[0])
		a.blend(to, vecScratch, r[0], r[1])
	case ir.Max:
		a.simd(vecFCMGT, vecScratch, r[0], r[1])
		a.blend(to, vecScratch, r[0], r[1])
	case ir.Select:
		a.blend(to, r[0], r[1], r[2])
	case ir.Narrow:
		a.simd(vecFCVTN, to, r[0], 0)
		a.simd(vecFCVTL, to, to, 0)
	case ir.MulHalves:
		a.simd(vecXTN, vecScratch, r[0], 0)
		a.simd(vecXTN, vecScratch+1, r[1], 0)
		a.simd(vecUMULL, to, vecScratch, vecScratch+1)
	case ir.MulAdd:
		// The instruction adds to its destination.
		sum := to
		if to != r[2] && (to == r[0] || to == r[1]) {
			sum = vecScratch
		}
		a.copy(sum, r[2])
		a.simd(vecFMLA, sum, r[0], r[1])
		a.copy(to, sum)
	default:
		a.simd(vecOps[op], to, r[0], r[1])
	}
}

// blend uses whichever of the three selects overwrites the operand that is in the destination.
func (a *vecAssembler) blend(to, mask, on, off vector.Register) {
	switch to {
	case off:
		a.simd(vecBIT, to, on, mask)
	case on:
		a.simd(vecBIF, to, off, mask)
	default:
		a.copy(to, mask)
		a.simd(vecBSL, to, on, off)
	}
}

func (a *vecAssembler) copy(to, from vector.Register) {
	if to != from {
		a.simd(vecORR, to, from, from)
	}
}

func (a *vecAssembler) Shift(op ir.Op, to, from vector.Register, bits int) {
	if op == ir.ShiftLeft {
		a.simd(vecSHL|uint32(bits)<<16, to, from, 0)
	} else {
		a.simd(vecUSHR|uint32(64-bits)<<16, to, from, 0)
	}
}

func (a *vecAssembler) Move(to vector.Register, from vector.Place) {
	if from.Where == vector.InRegister {
		a.copy(to, from.Register())
	} else {
		a.access(vecLoadBit, to, from)
	}
}

func (a *vecAssembler) Spill(from vector.Register, to vector.Place) { a.access(0, from, to) }

func (a *vecAssembler) Broadcast(to vector.Register, offset int) {
	a.addConstant(vecAddress, vecFrame, offset, 0)
	a.memory(vecLD1R, to, vecAddress)
}

// vecNarrow has, for each element, the stores of one cell and of two, and the load of a second cell.
var vecNarrow = map[ir.Element]struct{ one, two, second uint32 }{
	ir.Float64: {one: vecSTRD, second: 0x4d408400},
	ir.Float32: {vecSTRS, vecSTRD, 0x0d409000},
	ir.Int32:   {vecSTRS, vecSTRD, 0x0d409000},
	ir.Uint8:   {vecSTRB, vecSTRH, 0x0d400400},
}

func (a *vecAssembler) Load(to vector.Register, column vector.Place, element ir.Element) {
	if element == ir.Float64 {
		a.Move(to, column)
		return
	}
	a.memory(vecNarrow[element].two|vecLoadBit, to, a.narrowCells(column, element))
	a.widen(to, element)
}

// widen converts two packed cells to lanes.
func (a *vecAssembler) widen(r vector.Register, element ir.Element) {
	for _, step := range map[ir.Element][]uint32{
		ir.Float32: {vecFCVTL},
		ir.Int32:   {vecSXTL, vecSCVTF},
		ir.Uint8:   {vecUXTLBytes, vecUXTLHalves, vecSXTL, vecSCVTF},
	}[element] {
		a.simd(step, r, r, 0)
	}
}

func (a *vecAssembler) Store(from vector.Register, column vector.Place, element ir.Element) {
	switch element {
	case ir.Float64:
		a.Spill(from, column)
		return
	case ir.Float32:
		a.simd(vecFCVTN, vecScratch, from, 0)
	case ir.Int32:
		a.simd(vecFCVTZS, vecScratch, from, 0)
		a.simd(vecXTN, vecScratch, vecScratch, 0)
	case ir.Uint8:
		a.simd(vecFCVTZS, vecScratch, from, 0)
		a.simd(vecSecondByte, vecScratch, vecScratch, 0)
	}
	a.memory(vecNarrow[element].two, vecScratch, a.narrowCells(column, element))
}

func (a *vecAssembler) Fetch(to, addresses vector.Register, element ir.Element) {
	a.emit(vecFirstWord | uint32(addresses)<<5 | vecAddress)
	a.emit(vecSecondWord | uint32(addresses)<<5 | vecSpare)
	a.memory(vecNarrow[element].one|vecLoadBit, to, vecAddress)
	a.memory(vecNarrow[element].second, to, vecSpare)
	a.widen(to, element)
}

func (a *vecAssembler) FetchOnce(to, address vector.Register) {
	a.emit(vecFirstWord | uint32(address)<<5 | vecAddress)
	a.memory(vecLD1R, to, vecAddress)
}
