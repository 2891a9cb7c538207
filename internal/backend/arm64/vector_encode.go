package arm64

import (
	"encoding/binary"
	"slices"

	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// The general registers of a fused loop. enterVector sets them up.
const (
	vecStatus  = 0
	vecFrame   = 1
	vecColumns = 2
	vecOffset  = 3 // the current lane, times 8
	vecEnd     = 4 // likewise
	vecBudget  = 5
	vecAddress = 6 // scratch
	vecSpare   = 7 // scratch
)

// vecColumnRegisters hold the addresses of columns. They leave out the linker's
// x16 and x17, the system's x18, and Go's x26 to x30.
var vecColumnRegisters = []uint32{8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22}

// vecOffsets hold the first lane of each group, times 8.
var vecOffsets = [vector.MaxGroups]uint32{vecOffset, 23, 24, 25}

// Instructions, with 0 for every register.
const (
	vecORR, vecBSL, vecBIT, vecBIF = 0x4ea01c00, 0x6e601c00, 0x6ea01c00, 0x6ee01c00
	vecFCMGT, vecFMLA, vecUMULL    = 0x6ee0e400, 0x4e60cc00, 0x2ea0c000
	vecSHL, vecUSHR, vecUMAXP      = 0x4f405400, 0x6f400400, 0x6ea0a400

	vecFCVTN, vecFCVTL, vecFCVTZS, vecSCVTF = 0x0e616800, 0x0e617800, 0x4ee1b800, 0x4e61d800
	vecXTN, vecSXTL                         = 0x0ea12800, 0x0f20a400
	vecUXTLBytes, vecUXTLHalves             = 0x2f08a400, 0x2f10a400
	// vecSecondByte copies byte 8 to byte 1, and the next two move a lane to a general register.
	vecSecondByte, vecFirstWord, vecSecondWord = 0x6e034400, 0x9e660000, 0x4e183c00

	// vecLoadBit makes a load of any of these stores.
	vecLoadBit                                  = 1 << 22
	vecSTRB, vecSTRH, vecSTRS, vecSTRD, vecSTRQ = 0x3d000000, 0x7d000000, 0xbd000000, 0xfd000000, 0x3d800000
	vecSTRQIndexed, vecLD1R                     = 0x3ca06800, 0x4d40cc00

	vecB, vecBCond, vecCBZ, vecCBNZ = 0x14000000, 0x54000000, 0xb4000000, 0xb5000000
)

type vecAssembler struct {
	code []uint32
	// columns has those whose addresses are in vecColumnRegisters.
	columns []int
	groups  int
	labels  map[vector.Label]int
	// jumps has the label of each jump, by its position.
	jumps map[int]vector.Label
}

func (a *vecAssembler) emit(instruction uint32) { a.code = append(a.code, instruction) }

// simd emits an instruction with a destination and two sources. One with a single source takes 0.
func (a *vecAssembler) simd(op uint32, d, n, m vector.Register) {
	a.emit(op | uint32(m)<<16 | uint32(n)<<5 | uint32(d))
}

// memory emits a load or store at the address in a general register.
func (a *vecAssembler) memory(op uint32, r vector.Register, base uint32) {
	a.emit(op | base<<5 | uint32(r))
}

// addConstant emits "add to, from, #n", with n shifted by 12 bits if high is 1.
func (a *vecAssembler) addConstant(to, from uint32, n int, high uint32) {
	a.emit(0x91000000 | high<<22 | uint32(n)<<10 | from<<5 | to)
}

// addOffset emits "add vecAddress, base, offset, lsr #shift".
func (a *vecAssembler) addOffset(base, offset uint32, shift int) {
	a.emit(0x8b400000 | offset<<16 | uint32(shift)<<10 | base<<5 | vecAddress)
}

// loadColumn emits the load of a column's address.
func (a *vecAssembler) loadColumn(to uint32, column int) {
	base := uint32(vecColumns)
	if column >= 1<<12 {
		a.addConstant(to, base, column*8>>12, 1)
		base, column = to, column%(1<<9)
	}
	a.emit(0xf9400000 | uint32(column)<<10 | base<<5 | to) // ldr
}

// column returns a register that holds a column's address.
func (a *vecAssembler) column(column int) uint32 {
	if i := slices.Index(a.columns, column); i >= 0 {
		return vecColumnRegisters[i]
	}
	a.loadColumn(vecAddress, column)
	return vecAddress
}

// narrowCells returns a register that holds the address of a group's cells.
func (a *vecAssembler) narrowCells(column vector.Place, element ir.Element) uint32 {
	a.addOffset(a.column(column.Index), vecOffsets[column.Group], 3-element.Shift())
	return vecAddress
}

// access stores a whole register, or loads it if load is vecLoadBit.
func (a *vecAssembler) access(load uint32, r vector.Register, p vector.Place) {
	if p.Where == vector.InColumn {
		a.memory(vecSTRQIndexed|load|vecOffsets[p.Group]<<16, r, a.column(p.Index))
		return
	}
	base, offset := uint32(vecFrame), p.Index
	if p.Where == vector.InSlot {
		a.addOffset(base, vecOffset, 0)
		base = vecAddress
	}
	for offset >= 16<<12 {
		pages := min(offset>>12, 1<<12-1)
		a.addConstant(vecAddress, base, pages, 1)
		base, offset = vecAddress, offset-pages<<12
	}
	a.memory(vecSTRQ|load|uint32(offset/16)<<10, r, base)
}

// constant emits "movz to, #n", for n below 2^16.
func (a *vecAssembler) constant(to uint32, n int) { a.emit(0xd2800000 | uint32(n)<<5 | to) }

func (a *vecAssembler) Entry(columns []int, budget, groups int) int {
	if a.labels == nil {
		a.labels, a.jumps = map[vector.Label]int{}, map[int]vector.Label{}
	}
	entry := 4 * len(a.code)
	a.columns = columns[:min(len(columns), len(vecColumnRegisters))]
	for i, column := range a.columns {
		a.loadColumn(vecColumnRegisters[i], column)
	}
	a.constant(vecBudget, min(budget, 1<<16-1))
	a.groups = groups
	a.setOffsets()
	return entry
}

func (a *vecAssembler) setOffsets() {
	for group := 1; group < a.groups; group++ {
		a.addConstant(vecOffsets[group], vecOffset, 16*group, 0)
	}
}

func (a *vecAssembler) Next(top vector.Label) {
	a.addConstant(vecOffset, vecOffset, 16*a.groups, 0)
	a.setOffsets()
	a.emit(0xeb00001f | vecEnd<<16 | vecOffset<<5) // cmp
	a.jump(vecBCond|3, top)                        // b.lo
}

func (a *vecAssembler) Return(status int) {
	a.constant(vecStatus, status)
	a.emit(0xd65f03c0) // ret
}

func (a *vecAssembler) jump(op uint32, to vector.Label) {
	a.jumps[len(a.code)] = to
	a.emit(op)
}

func (a *vecAssembler) Bind(label vector.Label) { a.labels[label] = len(a.code) }
func (a *vecAssembler) Jump(to vector.Label)    { a.jump(vecB, to) }

// test leaves a word in vecAddress that is 0 if no lane of a mask is on.
func (a *vecAssembler) test(mask vector.Register) {
	a.simd(vecUMAXP, vecScratch, mask, mask)
	a.emit(vecFirstWord | vecScratch<<5 | vecAddress)
}

func (a *vecAssembler) JumpIfAny(mask vector.Register, to vector.Label) {
	a.test(mask)
	a.jump(vecCBNZ|vecAddress, to)
}

func (a *vecAssembler) JumpIfNone(mask vector.Register, to vector.Label) {
	a.test(mask)
	a.jump(vecCBZ|vecAddress, to)
}

func (a *vecAssembler) JumpIfBudget(to vector.Label) {
	a.emit(0xd1000400 | vecBudget<<5 | vecBudget) // sub 1
	a.jump(vecCBNZ|vecBudget, to)
}

func (a *vecAssembler) Code() []byte {
	const reach = 1 << 18 // of a conditional jump, in instructions
	for at, to := range a.jumps {
		switch distance := a.labels[to] - at; {
		case distance < -reach || distance >= reach:
			return nil
		case a.code[at] == vecB:
			a.code[at] |= uint32(distance) & (1<<26 - 1)
		default:
			a.code[at] |= uint32(distance) & (2*reach - 1) << 5
		}
	}
	code := make([]byte, 0, 4*len(a.code))
	for _, instruction := range a.code {
		code = binary.LittleEndian.AppendUint32(code, instruction)
	}
	return code
}
