package amd64

import (
	"encoding/binary"

	"github.com/ncsrun/ncs/internal/backend"
)

func (s scalar) Load(width backend.Width, to backend.Register, from backend.Address) {
	register, o := scalarRegisters[to], s.memory(from)
	switch width {
	case backend.Bits64:
		s.instruction(wide, register, o, 0x8b)
	case backend.Bits32:
		s.instruction(narrow, register, o, 0x8b)
	case backend.Signed32:
		s.instruction(wide, register, o, 0x63)
	case backend.Bits16:
		s.instruction(narrow, register, o, 0x0f, 0xb7)
	case backend.Bits8:
		s.instruction(narrow, register, o, 0x0f, 0xb6)
	}
}

func (s scalar) Store(width backend.Width, to backend.Address, from backend.Register) {
	register, o := scalarRegisters[from], s.memory(to)
	switch width {
	case backend.Bits64:
		s.instruction(wide, register, o, 0x89)
	case backend.Bits16:
		s.emit(0x66)
		fallthrough
	case backend.Bits32, backend.Signed32:
		s.instruction(narrow, register, o, 0x89)
	case backend.Bits8:
		s.instruction(narrow, register, o, 0x88)
	}
}

func (s scalar) LoadAddress(to backend.Register, of backend.Address) {
	s.instruction(wide, scalarRegisters[to], s.memory(of), 0x8d)
}

func (s scalar) Constant(to backend.Register, bits uint64) { s.constant(scalarRegisters[to], bits) }

func (s scalar) Move(to, from backend.Register) { s.move(scalarRegisters[to], scalarRegisters[from]) }

func (s scalar) move(to, from byte) {
	if to != from {
		s.instruction(wide, to, direct(from), 0x8b)
	}
}

// extensionOf is the opcode extension of an operation with an immediate. That
// times 8, plus 3, is its opcode with two registers.
var extensionOf = [...]byte{backend.Add: 0, backend.And: 4, backend.Subtract: 5, backend.Xor: 6, backend.ShiftLeft: 4, backend.ShiftRight: 5}

const compareExtension = 7

func (s scalar) Op(op backend.Op, to, a, b backend.Register) {
	s.op(op, scalarRegisters[to], scalarRegisters[a], scalarRegisters[b])
}

func (s scalar) op(op backend.Op, to, a, b byte) {
	if to == b && to != a {
		s.move(spareRegister, b)
		b = spareRegister
	}
	if s.move(to, a); op == backend.Multiply {
		s.instruction(wide, to, direct(b), 0x0f, 0xaf)
	} else {
		s.instruction(wide, to, direct(b), extensionOf[op]<<3|3)
	}
}

func (s scalar) OpConstant(op backend.Op, to, a backend.Register, b int64) {
	result, source := scalarRegisters[to], scalarRegisters[a]
	switch {
	case op == backend.ShiftLeft || op == backend.ShiftRight:
		s.move(result, source)
		s.instruction(wide, extensionOf[op], direct(result), 0xc1)
		s.emit(byte(b))
	case op == backend.And && b == 1<<32-1:
		s.instruction(narrow, result, direct(source), 0x8b)
	case !fits32(b):
		s.constant(spareRegister, uint64(b))
		s.op(op, result, source, spareRegister)
	case op == backend.Multiply:
		s.instruction(wide, result, direct(source), 0x69)
		s.emit32(int32(b))
	case op == backend.Add && to != a:
		s.LoadAddress(to, backend.Address{Base: a, Index: backend.NoRegister, Offset: b})
	default:
		s.move(result, source)
		s.immediate(extensionOf[op], result, int32(b))
	}
}

func (s scalar) immediate(extension, register byte, x int32) {
	if x == int32(int8(x)) {
		s.instruction(wide, extension, direct(register), 0x83)
		s.emit(byte(x))
	} else {
		s.instruction(wide, extension, direct(register), 0x81)
		s.emit32(x)
	}
}

var conditionCodes = [...]byte{
	backend.Equal: 0x4, backend.NotEqual: 0x5, backend.Less: 0xc, backend.NotLess: 0xd,
	backend.LessOrEqual: 0xe, backend.NotLessOrEqual: 0xf, backend.Below: 0x2, backend.NotBelow: 0x3,
}

func (s scalar) Branch(when backend.Condition, a, b backend.Register) backend.Jump {
	s.instruction(wide, scalarRegisters[a], direct(scalarRegisters[b]), compareExtension<<3|3)
	return s.jumpIf(conditionCodes[when])
}

func (s scalar) BranchConstant(when backend.Condition, a backend.Register, b int64) backend.Jump {
	if fits32(b) {
		s.immediate(compareExtension, scalarRegisters[a], int32(b))
	} else {
		s.constant(spareRegister, uint64(b))
		s.instruction(wide, scalarRegisters[a], direct(spareRegister), compareExtension<<3|3)
	}
	return s.jumpIf(conditionCodes[when])
}

const conditionalJumpSize = 6

// jumpIf emits a jump for each condition code, all to one target.
func (s scalar) jumpIf(codes ...byte) backend.Jump {
	start := s.Here()
	for _, code := range codes {
		s.emit(0x0f, 0x80|code, 0, 0, 0, 0)
	}
	return backend.Jump{Start: start, End: s.Here()}
}

func (s scalar) Jump() backend.Jump {
	start := s.Here()
	s.emit(0xe9, 0, 0, 0, 0)
	return backend.Jump{Start: start, End: s.Here()}
}

func (s scalar) JumpTo(address backend.Register) {
	s.instruction(narrow, 4, direct(scalarRegisters[address]), 0xff)
}

func (s scalar) Link(jump backend.Jump, target int) {
	for end := jump.End; end > jump.Start; end -= conditionalJumpSize {
		binary.LittleEndian.PutUint32(s.Bytes[end-4-s.Origin:], uint32(target-end))
	}
}

func (s scalar) Return(result int32) {
	s.constant(spareRegister, uint64(uint32(result)))
	s.emit(0xc3)
}
