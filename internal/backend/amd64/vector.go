package amd64

import (
	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// Vector is the vector back end for AVX2.
var Vector = &vector.Target{
	Name: "avx2", Width: 4, Registers: vecScratch,
	MemoryOperand: vecMemoryOperand, NewAssembler: func() vector.Assembler { return &vecAssembler{} },
}

// vecScratch is the vector register kept free for conversions.
const vecScratch = 15

// vecOps has the lane-wise operations that are one instruction.
var vecOps = map[ir.Op]struct {
	vecOpcode
	immediate []byte
}{
	ir.Sqrt:  {vecOpcode: vecOpcode{1, 1, 0x51}},
	ir.Round: {vecRoundPD, []byte{8}}, ir.Floor: {vecRoundPD, []byte{9}}, ir.Ceil: {vecRoundPD, []byte{10}}, ir.Trunc: {vecRoundPD, []byte{11}},
	ir.Add: {vecOpcode: vecOpcode{1, 1, 0x58}}, ir.Sub: {vecOpcode: vecOpcode{1, 1, 0x5c}},
	ir.Mul: {vecOpcode: vecOpcode{1, 1, 0x59}}, ir.Div: {vecOpcode: vecOpcode{1, 1, 0x5e}},
	ir.Min: {vecOpcode: vecOpcode{1, 1, 0x5d}}, ir.Max: {vecOpcode: vecOpcode{1, 1, 0x5f}},
	ir.Equal: {vecCmpPD, []byte{0}}, ir.Less: {vecCmpPD, []byte{1}}, ir.LessEqual: {vecCmpPD, []byte{2}},
	ir.Same: {vecOpcode: vecOpcode{1, 2, 0x29}}, ir.LessInt: {vecOpcode: vecOpcode{1, 2, 0x37}},
	ir.And: {vecOpcode: vecOpcode{1, 1, 0x54}}, ir.AndNot: {vecOpcode: vecOpcode{1, 1, 0x55}},
	ir.Or: {vecOpcode: vecOpcode{1, 1, 0x56}}, ir.Xor: {vecOpcode: vecOpcode{1, 1, 0x57}},
	ir.AddInt: {vecOpcode: vecOpcode{1, 1, 0xd4}}, ir.SubInt: {vecOpcode: vecOpcode{1, 1, 0xfb}},
	ir.MulHalves: {vecOpcode: vecOpcode{1, 1, 0xf4}},
}

func vecMemoryOperand(op ir.Op) int {
	switch op {
	case ir.ShiftLeft, ir.ShiftRight:
		return -1
	case ir.AndNot, ir.LessInt:
		return 0 // the instructions take these operands the other way round
	case ir.Select:
		return 1
	}
	return op.Arity() - 1
}

func (a *vecAssembler) Op(op ir.Op, to vector.Register, args []vector.Place) {
	inMemory := vecMemoryOperand(op)
	out, rm := byte(to), a.operand(args[inMemory])
	register := func(i int) byte { return byte(args[i].Index) }
	switch op {
	case ir.Narrow:
		a.vex(vecCvtPD2PS, vecYMM, vecScratch, 0, rm)
		a.vex(vecCvtPS2PD, vecYMM, out, 0, vecRegister(vecScratch))
	case ir.Select:
		a.vex(vecBlendVPD, vecYMM, out, register(2), rm, register(0)<<4)
	case ir.MulAdd:
		// The instruction overwrites one of its operands.
		switch {
		case out == register(0):
			a.vex(vecFMAdd213, vecYMM, out, register(1), rm)
		case out == register(1):
			a.vex(vecFMAdd213, vecYMM, out, register(0), rm)
		default:
			a.Move(to, args[2])
			a.vex(vecFMAdd231, vecYMM, out, register(0), vecRegister(register(1)))
		}
	default:
		var source byte
		if len(args) == 2 {
			source = register(1 - inMemory)
		}
		a.vex(vecOps[op].vecOpcode, vecYMM, out, source, rm, vecOps[op].immediate...)
	}
}

func (a *vecAssembler) Shift(op ir.Op, to, from vector.Register, bits int) {
	extension := byte(2)
	if op == ir.ShiftLeft {
		extension = 6
	}
	a.vex(vecShiftQ, vecYMM, extension, byte(to), vecRegister(byte(from)), byte(bits))
}

func (a *vecAssembler) Move(to vector.Register, from vector.Place) {
	if from != (vector.Place{Where: vector.InRegister, Index: int(to)}) {
		a.vex(vecLoad, vecYMM, byte(to), 0, a.operand(from))
	}
}

func (a *vecAssembler) Spill(from vector.Register, to vector.Place) {
	a.vex(vecStore, vecYMM, byte(from), 0, a.operand(to))
}

func (a *vecAssembler) Broadcast(to vector.Register, offset int) {
	a.vex(vecBroadcastSD, vecYMM, byte(to), 0, vecMemory(vecFrame, offset))
}

func (a *vecAssembler) Load(to vector.Register, column vector.Place, element ir.Element) {
	a.widen(byte(to), a.cells(column, element), element)
}

// widen converts four packed cells to lanes.
func (a *vecAssembler) widen(to byte, cells vecOperand, element ir.Element) {
	switch element {
	case ir.Float64:
		a.vex(vecLoad, vecYMM, to, 0, cells)
	case ir.Float32:
		a.vex(vecCvtPS2PD, vecYMM, to, 0, cells)
	case ir.Int32:
		a.vex(vecCvtDQ2PD, vecYMM, to, 0, cells)
	case ir.Uint8:
		a.vex(vecMovZXBD, vecXMM, to, 0, cells)
		a.vex(vecCvtDQ2PD, vecYMM, to, 0, vecRegister(to))
	}
}

func (a *vecAssembler) Store(from vector.Register, column vector.Place, element ir.Element) {
	source, scratch, cells := vecRegister(byte(from)), vecRegister(vecScratch), a.cells(column, element)
	switch element {
	case ir.Float64:
		a.vex(vecStore, vecYMM, byte(from), 0, cells)
	case ir.Float32:
		a.vex(vecCvtPD2PS, vecYMM, vecScratch, 0, source)
		a.vex(vecStore, vecXMM, vecScratch, 0, cells)
	case ir.Int32:
		a.vex(vecCvtTPD2DQ, vecYMM, vecScratch, 0, source)
		a.vex(vecStore, vecXMM, vecScratch, 0, cells)
	case ir.Uint8:
		a.vex(vecCvtTPD2DQ, vecYMM, vecScratch, 0, source)
		a.vex(vecPackUSDW, vecXMM, vecScratch, vecScratch, scratch)
		a.vex(vecPackUSWB, vecXMM, vecScratch, vecScratch, scratch)
		a.vex(vecStoreD, vecXMM, vecScratch, 0, cells)
	}
}

// Fetch loads lane by lane, two to each half of the register. The gather instructions
// have no form for bytes, and are slow on AMD's processors and under Intel's Downfall microcode.
func (a *vecAssembler) Fetch(to, addresses vector.Register, element ir.Element) {
	out, first, second := byte(to), vecMemory(vecRAX, 0), vecMemory(vecSpare, 0)
	a.vex(vecExtractF128, vecYMM, byte(addresses), 0, vecRegister(vecScratch), 1)
	for half, pair := range []byte{byte(addresses), vecScratch} {
		a.vex(vecStoreQ, vecXMM, pair, 0, vecRegister(vecRAX))
		a.vex(vecExtractQ, vecXMM, pair, 0, vecRegister(vecSpare), 1)
		if element == ir.Float64 {
			cells := []byte{out, vecScratch}[half]
			a.vex(vecLoadSD, vecXMM, cells, 0, first)
			a.vex(vecLoadHPD, vecXMM, cells, cells, second)
			continue
		}
		insert := vecInsertD
		if element == ir.Uint8 {
			insert = vecInsertB
		}
		a.vex(insert, vecXMM, out, out, first, byte(2*half))
		a.vex(insert, vecXMM, out, out, second, byte(2*half+1))
	}
	if element == ir.Float64 {
		a.vex(vecInsertF128, vecYMM, out, out, vecRegister(vecScratch), 1)
	} else {
		a.widen(out, vecRegister(out), element)
	}
}

func (a *vecAssembler) FetchOnce(to, address vector.Register) {
	a.vex(vecStoreQ, vecXMM, byte(address), 0, vecRegister(vecRAX))
	a.vex(vecBroadcastSD, vecYMM, byte(to), 0, vecMemory(vecRAX, 0))
}
