package amd64

import (
	"encoding/binary"

	"github.com/ncsrun/ncs/internal/backend"
)

// Scalar is the scalar back end, for processors with AVX.
var Scalar = &backend.ScalarTarget{
	Registers: backend.Register(len(scalarRegisters)), Floats: spareFloat,
	Assemble: func(code *backend.Code) backend.Scalar { return scalar{code} },
}

// scalarRegisters gives the hardware's number for each backend.Register: rdi,
// then rcx, rdx and rsi, then rbx and r8 to r15. Go keeps rsp and rbp.
var scalarRegisters = [...]byte{7, 1, 2, 6, 3, 8, 9, 10, 11, 12, 13, 14, 15}

// rax and xmm15 are the assembler's own, for what takes several instructions.
const (
	spareRegister = 0
	spareFloat    = 15
)

// An operand is the r/m part of an instruction: a register, or memory.
type operand struct {
	memory       bool
	base, index  int // hardware numbers, or -1
	shift        uint8
	displacement int32
}

func direct(number byte) operand { return operand{base: int(number), index: -1} }

func fits32(x int64) bool { return x == int64(int32(x)) }

type scalar struct{ *backend.Code }

func (s scalar) emit(bytes ...byte) { s.Bytes = append(s.Bytes, bytes...) }
func (s scalar) emit32(x int32)     { s.Bytes = binary.LittleEndian.AppendUint32(s.Bytes, uint32(x)) }

// memory may load a far address into the spare register.
func (s scalar) memory(a backend.Address) operand {
	o := operand{memory: true, base: -1, index: -1, shift: a.Shift, displacement: int32(a.Offset)}
	if a.Index != backend.NoRegister {
		o.index = int(scalarRegisters[a.Index])
	}
	if a.Base != backend.NoRegister {
		o.base = int(scalarRegisters[a.Base])
	} else if !fits32(a.Offset) {
		s.constant(spareRegister, uint64(a.Offset))
		o.base, o.displacement = spareRegister, 0
	}
	return o
}

// extensions returns the R, X and B bits of a REX or VEX prefix.
func extensions(register byte, o operand) byte {
	return register>>3<<2 | byte(max(o.index, 0))>>3<<1 | byte(max(o.base, 0))>>3
}

func (s scalar) modRM(register byte, o operand) {
	const needsSIB, noBase = 4, 5
	field, base, index := register&7<<3, byte(o.base&7), byte(needsSIB)
	if o.index >= 0 {
		index = byte(o.index & 7)
	}
	var mode byte
	switch {
	case !o.memory:
		s.emit(0xc0 | field | base)
		return
	case o.base < 0:
		base = noBase
	case o.displacement != int32(int8(o.displacement)):
		mode = 0x80
	case o.displacement != 0 || base == noBase:
		mode = 0x40
	}
	if o.index >= 0 || o.base < 0 || base == needsSIB {
		s.emit(mode|field|needsSIB, o.shift<<6|index<<3|base)
	} else {
		s.emit(mode | field | base)
	}
	if mode == 0x40 {
		s.emit(byte(o.displacement))
	} else if mode == 0x80 || o.base < 0 {
		s.emit32(o.displacement)
	}
}

// The REX prefixes of 64-bit operations and of the others.
const (
	wide   = 0x48
	narrow = 0x40
)

func (s scalar) instruction(rex, register byte, o operand, opcode ...byte) {
	s.emit(rex | extensions(register, o))
	s.emit(opcode...)
	s.modRM(register, o)
}

// A vex is an AVX opcode: its implied prefix, its opcode map and its W bit.
type vex struct{ prefix, table, w, opcode byte }

const (
	prefix66 = 1
	prefixF3 = 2
	prefixF2 = 3
)

func (s scalar) avx(op vex, register, second byte, o operand) {
	bits, tail := extensions(register, o), ^second&15<<3|op.prefix
	if bits&3 == 0 && op.table == 1 && op.w == 0 {
		s.emit(0xc5, ^bits&4<<5|tail, op.opcode)
	} else {
		s.emit(0xc4, ^bits&7<<5|op.table, op.w<<7|tail, op.opcode)
	}
	s.modRM(register, o)
}

func (s scalar) constant(to byte, bits uint64) {
	switch {
	case bits>>32 == 0:
		s.emit(narrow|to>>3, 0xb8|to&7)
		s.emit32(int32(bits))
	case fits32(int64(bits)):
		s.instruction(wide, 0, direct(to), 0xc7)
		s.emit32(int32(bits))
	default:
		s.emit(wide|to>>3, 0xb8|to&7)
		s.Bytes = binary.LittleEndian.AppendUint64(s.Bytes, bits)
	}
}
