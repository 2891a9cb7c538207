package amd64

import (
	"encoding/binary"
	"slices"

	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// The general registers of a fused loop. enterVector sets them up.
const (
	vecRAX     = 0 // scratch, and the status at the end
	vecLane    = 1 // rcx
	vecEnd     = 2 // rdx
	vecBudget  = 3 // rbx
	vecNoIndex = 4
	vecColumns = 6  // rsi
	vecFrame   = 7  // rdi
	vecSpare   = 15 // scratch
)

// vecColumnRegisters hold the addresses of columns. Go keeps its goroutine in r14.
var vecColumnRegisters = []byte{8, 9, 10, 11, 12, 13}

// A vecOpcode is the VEX prefix (pp), opcode map and opcode byte of an instruction.
type vecOpcode struct{ prefix, table, code byte }

// vecWide is the W bit, which shares the prefix's byte.
const vecWide = 0x80

var (
	vecLoad        = vecOpcode{1, 1, 0x10}
	vecStore       = vecOpcode{1, 1, 0x11}
	vecLoadSD      = vecOpcode{3, 1, 0x10}
	vecLoadHPD     = vecOpcode{1, 1, 0x16}
	vecStoreD      = vecOpcode{1, 1, 0x7e}
	vecStoreQ      = vecOpcode{1 | vecWide, 1, 0x7e}
	vecBroadcastSD = vecOpcode{1, 2, 0x19}
	vecInsertB     = vecOpcode{1, 3, 0x20}
	vecInsertD     = vecOpcode{1, 3, 0x22}
	vecInsertF128  = vecOpcode{1, 3, 0x18}
	vecExtractF128 = vecOpcode{1, 3, 0x19}
	vecExtractQ    = vecOpcode{1 | vecWide, 3, 0x16}
	vecTestPD      = vecOpcode{1, 2, 0x0f}
	vecCvtPD2PS    = vecOpcode{1, 1, 0x5a}
	vecCvtPS2PD    = vecOpcode{0, 1, 0x5a}
	vecCvtDQ2PD    = vecOpcode{2, 1, 0xe6}
	vecCvtTPD2DQ   = vecOpcode{1, 1, 0xe6}
	vecMovZXBD     = vecOpcode{1, 2, 0x31}
	vecPackUSDW    = vecOpcode{1, 2, 0x2b}
	vecPackUSWB    = vecOpcode{1, 1, 0x67}
	vecBlendVPD    = vecOpcode{1, 3, 0x4b}
	vecRoundPD     = vecOpcode{1, 3, 0x09}
	vecCmpPD       = vecOpcode{1, 1, 0xc2}
	vecShiftQ      = vecOpcode{1, 1, 0x73}
	vecFMAdd213    = vecOpcode{1 | vecWide, 2, 0xa8}
	vecFMAdd231    = vecOpcode{1 | vecWide, 2, 0xb8}
)

// The L bit: 128 or 256 bits.
const vecXMM, vecYMM = 0, 1

// A vecOperand is a vector register, or the memory at base + index<<scale + offset.
type vecOperand struct {
	inMemory           bool
	base, index, scale byte
	offset             int
}

func vecRegister(r byte) vecOperand { return vecOperand{base: r} }

func vecMemory(base byte, offset int) vecOperand {
	return vecOperand{inMemory: true, base: base, index: vecNoIndex, offset: offset}
}

type vecAssembler struct {
	code []byte
	// columns has those whose addresses are in vecColumnRegisters.
	columns []int
	groups  int
	labels  map[vector.Label]int
	// jumps has the label of each jump, by the offset at which that ends.
	jumps map[int]vector.Label
}

func (a *vecAssembler) emit(bytes ...byte) { a.code = append(a.code, bytes...) }
func (a *vecAssembler) emit32(n int)       { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

// vex emits "op reg, source, rm". An instruction without a source takes 0.
func (a *vecAssembler) vex(op vecOpcode, width, reg, source byte, rm vecOperand, immediate ...byte) {
	a.emit(0xc4, ^(reg>>3<<7|rm.base>>3<<5)&0xe0|op.table, ^source&15<<3|width<<2|op.prefix, op.code)
	a.modRM(reg, rm)
	a.emit(immediate...)
}

func (a *vecAssembler) modRM(reg byte, rm vecOperand) {
	switch sib := rm.scale<<6 | rm.index<<3 | rm.base&7; {
	case !rm.inMemory:
		a.emit(0xc0 | reg&7<<3 | rm.base&7)
	case rm.offset < 128:
		a.emit(0x44|reg&7<<3, sib, byte(rm.offset))
	default:
		a.emit(0x84|reg&7<<3, sib)
		a.emit32(rm.offset)
	}
}

// loadAddress emits "mov to, [base+offset]".
func (a *vecAssembler) loadAddress(to, base byte, offset int) {
	a.emit(0x48|to>>3<<2, 0x8b)
	a.modRM(to, vecMemory(base, offset))
}

// cells returns a group's cells of a column. It may overwrite rax.
func (a *vecAssembler) cells(column vector.Place, element ir.Element) vecOperand {
	cells := vecOperand{inMemory: true, base: vecRAX, index: vecLane, scale: byte(element.Shift()), offset: column.Group * 4 << element.Shift()}
	if i := slices.Index(a.columns, column.Index); i >= 0 {
		cells.base = vecColumnRegisters[i]
	} else {
		a.loadAddress(vecRAX, vecColumns, column.Index*8)
	}
	return cells
}

func (a *vecAssembler) operand(p vector.Place) vecOperand {
	switch p.Where {
	case vector.InCell:
		return vecMemory(vecFrame, p.Index)
	case vector.InSlot:
		return vecOperand{inMemory: true, base: vecFrame, index: vecLane, scale: 3, offset: p.Index}
	case vector.InColumn:
		return a.cells(p, ir.Float64)
	}
	return vecRegister(byte(p.Index))
}

func (a *vecAssembler) Entry(columns []int, budget, groups int) int {
	if a.labels == nil {
		a.labels, a.jumps = map[vector.Label]int{}, map[int]vector.Label{}
	}
	for len(a.code)%64 != 0 {
		a.emit(0xcc) // int3
	}
	entry := len(a.code)
	a.groups = groups
	a.columns = columns[:min(len(columns), len(vecColumnRegisters))]
	for i, column := range a.columns {
		a.loadAddress(vecColumnRegisters[i], vecColumns, column*8)
	}
	a.emit(0xb8 | vecBudget) // mov ebx, budget
	a.emit32(budget)
	return entry
}

func (a *vecAssembler) Next(top vector.Label) {
	a.emit(0x48, 0x83, 0xc0|vecLane, byte(4*a.groups)) // add rcx, lanes
	a.emit(0x48, 0x39, 0xc0|vecEnd<<3|vecLane)         // cmp rcx, rdx
	a.jump(top, 0x0f, 0x82)                            // jb
}

func (a *vecAssembler) Return(status int) {
	a.emit(0xb8 | vecRAX) // mov eax, status
	a.emit32(status)
	a.emit(0xc3) // ret
}

func (a *vecAssembler) jump(to vector.Label, opcode ...byte) {
	a.emit(opcode...)
	a.emit32(0)
	a.jumps[len(a.code)] = to
}

func (a *vecAssembler) Bind(label vector.Label) { a.labels[label] = len(a.code) }
func (a *vecAssembler) Jump(to vector.Label)    { a.jump(to, 0xe9) }

func (a *vecAssembler) JumpIfAny(mask vector.Register, to vector.Label) {
	a.vex(vecTestPD, vecYMM, byte(mask), 0, vecRegister(byte(mask)))
	a.jump(to, 0x0f, 0x85) // jnz
}

func (a *vecAssembler) JumpIfNone(mask vector.Register, to vector.Label) {
	a.vex(vecTestPD, vecYMM, byte(mask), 0, vecRegister(byte(mask)))
	a.jump(to, 0x0f, 0x84) // jz
}

func (a *vecAssembler) JumpIfBudget(to vector.Label) {
	a.emit(0xff, 0xc8|vecBudget) // dec ebx
	a.jump(to, 0x0f, 0x85)       // jnz
}

func (a *vecAssembler) Code() []byte {
	for end, to := range a.jumps {
		binary.LittleEndian.PutUint32(a.code[end-4:], uint32(a.labels[to]-end))
	}
	return a.code
}
