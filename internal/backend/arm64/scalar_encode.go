package arm64

import (
	"encoding/binary"
	"math/bits"

	"github.com/ncsrun/ncs/internal/backend"
)

// Scalar is the scalar back end. Registers have the hardware's own numbers, x0 to
// x15 and d0 to d15, which stays clear of the system's x18 and Go's x26 to x30.
var Scalar = &backend.ScalarTarget{
	Registers: backend.MaxRegisters, Floats: backend.MaxRegisters,
	Assemble: func(code *backend.Code) backend.Scalar { return scalar{code} },
}

const (
	// x16 and d16 are the assembler's own, for what takes several instructions.
	// The linker too uses x16 and x17, but only on the way into a call.
	spareRegister, spareOffset backend.Register = 16, 17
	spareFloat                 backend.Float    = 16
	// zeroRegister reads as 0 and discards results, except beside an immediate or as a base.
	zeroRegister backend.Register = 31
)

// Instructions, with 0 for every operand.
const (
	movn, movz, movk           = 0x92800000, 0xd2800000, 0xf2800000
	addImmediate, addRegister  = 0x91000000, 0x8b000000
	subtractBit, setsFlagsBit  = 1 << 30, 1 << 29
	orr, ubfm, ret             = 0xaa000000, 0xd3400000, 0xd65f03c0
	branch, branchIf           = 0x14000000, 0x54000000
	orrMask                    = 0xb2000000
	branchToRegister           = 0xd61f0000
	branchIfZero, ifNotZeroBit = 0xb4000000, 1 << 24
)

type scalar struct{ *backend.Code }

func (s scalar) emit(instruction uint32) {
	s.Bytes = binary.LittleEndian.AppendUint32(s.Bytes, instruction)
}

// fields places a destination and two sources. An instruction with fewer takes 0.
func fields[D, S backend.Register | backend.Float](d D, n, m S) uint32 {
	return uint32(m)<<16 | uint32(n)<<5 | uint32(d)
}

// bitField places the operands of a shift or mask: a rotation, and the last bit of a run.
func bitField(rotation, last int) uint32 { return uint32(rotation&63)<<16 | uint32(last)<<10 }

// mask encodes a number whose set bits are one run.
func mask(x uint64) (operand uint32, fits bool) {
	zeros, ones := bits.TrailingZeros64(x), bits.OnesCount64(x)
	return 1<<22 | bitField(-zeros, ones-1), ones%64 != 0 && bits.Len64(x) == zeros+ones
}

// Constant starts from all zeros or all ones, and sets the 16-bit parts that
// differ. Where that takes several instructions, a mask may take one.
func (s scalar) Constant(to backend.Register, x uint64) {
	start := len(s.Bytes)
	op, background := uint32(movz), uint16(0)
	if bits.LeadingZeros64(^x) >= 16 {
		op, background = movn, 0xffff
	}
	for position := range uint32(4) {
		part := uint16(x >> (16 * position))
		if part == background && (op == movk || position < 3) {
			continue
		}
		if op == movn {
			part = ^part
		}
		s.emit(op | position<<21 | uint32(part)<<5 | uint32(to))
		op = movk
	}
	if operand, fits := mask(x); fits && len(s.Bytes) > start+4 {
		s.Bytes = s.Bytes[:start]
		s.emit(orrMask | operand | fields(to, zeroRegister, 0))
	}
}

// add emits an addition, or a subtraction or comparison if variant has their bits.
func (s scalar) add(variant uint32, to, a backend.Register, b int64) {
	magnitude, op := uint64(b), addImmediate|variant
	if b < 0 {
		magnitude, op = -magnitude, op^subtractBit
	}
	switch {
	case magnitude < 1<<12:
		s.emit(op | uint32(magnitude)<<10 | fields(to, a, 0))
	case magnitude&^0xfff000 == 0:
		s.emit(op | 1<<22 | uint32(magnitude>>12)<<10 | fields(to, a, 0))
	default:
		s.Constant(spareOffset, uint64(b))
		s.emit(addRegister | variant | fields(to, a, spareOffset))
	}
}

// indexed returns a register, which may be into, and the offset from it of an address.
func (s scalar) indexed(into backend.Register, a backend.Address) (backend.Register, int64) {
	if a.Base == backend.NoRegister {
		s.Constant(spareRegister, uint64(a.Offset))
		a.Base, a.Offset = spareRegister, 0
	}
	if a.Index == backend.NoRegister {
		return a.Base, a.Offset
	}
	s.emit(addRegister | uint32(a.Shift)<<10 | fields(into, a.Base, a.Index))
	return into, a.Offset
}

func (s scalar) LoadAddress(to backend.Register, of backend.Address) {
	if base, offset := s.indexed(to, of); base != to || offset != 0 {
		s.add(0, to, base, offset)
	}
}

// access emits a load or store, given in its form with an unscaled offset and
// with the register that it transfers. Its top two bits are the size's logarithm.
func (s scalar) access(op uint32, a backend.Address) {
	const scaledOffset, registerOffset, scaledRegister = 1 << 24, 0x206800, 1 << 12
	scale := op >> 30
	if a.Index != backend.NoRegister && (a.Base == backend.NoRegister || a.Offset == 0) && (a.Shift == 0 || uint32(a.Shift) == scale) {
		base, _ := s.indexed(spareRegister, backend.Address{Base: a.Base, Index: backend.NoRegister, Offset: a.Offset})
		s.emit(op | registerOffset | uint32(min(a.Shift, 1))*scaledRegister | uint32(a.Index)<<16 | uint32(base)<<5)
		return
	}
	base, offset := s.indexed(spareRegister, a)
	switch op |= uint32(base) << 5; {
	case offset&^(0xfff<<scale) == 0:
		s.emit(op | scaledOffset | uint32(offset>>scale)<<10)
	case -256 <= offset && offset < 256:
		s.emit(op | uint32(offset&0x1ff)<<12)
	default:
		s.Constant(spareOffset, uint64(offset))
		s.emit(op | registerOffset | uint32(spareOffset)<<16)
	}
}

func (s scalar) jump(op uint32) backend.Jump {
	s.emit(op)
	return backend.Jump{Start: s.Here() - 4, End: s.Here()}
}

func (s scalar) Jump() backend.Jump { return s.jump(branch) }

func (s scalar) JumpTo(address backend.Register) {
	s.emit(branchToRegister | fields(backend.Register(0), address, 0))
}

func (s scalar) Link(jump backend.Jump, target int) {
	at := s.Bytes[jump.Start-s.Origin:]
	instruction, distance := binary.LittleEndian.Uint32(at), (target-jump.Start)/4
	width, shift := 19, 5
	if instruction>>26 == branch>>26 {
		width, shift = 26, 0
	}
	if reach := 1 << (width - 1); distance < -reach || distance >= reach {
		panic("arm64: a jump cannot reach its target")
	}
	mask := uint32(1<<width-1) << shift
	binary.LittleEndian.PutUint32(at, instruction&^mask|uint32(distance)<<shift&mask)
}

func (s scalar) Return(result int32) {
	s.Constant(backend.Scratch0, uint64(uint32(result)))
	s.emit(ret)
}
