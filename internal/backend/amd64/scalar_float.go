package amd64

import (
	"math"

	"github.com/ncsrun/ncs/internal/backend"
)

var (
	vmovsdLoad   = vex{prefixF2, 1, 0, 0x10}
	vmovsdStore  = vex{prefixF2, 1, 0, 0x11}
	vmovssLoad   = vex{prefixF3, 1, 0, 0x10}
	vmovssStore  = vex{prefixF3, 1, 0, 0x11}
	vcvtss2sd    = vex{prefixF3, 1, 0, 0x5a}
	vcvtsd2ss    = vex{prefixF2, 1, 0, 0x5a}
	vcvttsd2si   = vex{prefixF2, 1, 1, 0x2c}
	vcvtsi2sd    = vex{prefixF2, 1, 1, 0x2a}
	vmovqToFloat = vex{prefix66, 1, 1, 0x6e}
	vmovapd      = vex{prefix66, 1, 0, 0x28}
	vandpd       = vex{prefix66, 1, 0, 0x54}
	vxorpd       = vex{prefix66, 1, 0, 0x57}
	vucomisd     = vex{prefix66, 1, 0, 0x2e}
	vroundsd     = vex{prefix66, 3, 0, 0x0b}
)

var floatOpcodes = [...]byte{
	backend.FloatAdd: 0x58, backend.FloatSubtract: 0x5c, backend.FloatMultiply: 0x59, backend.FloatDivide: 0x5e,
	backend.Min: 0x5d, backend.Max: 0x5f, backend.Sqrt: 0x51,
}

// roundingModes also suppress the inexact exception.
var roundingModes = [...]byte{backend.Floor: 9, backend.Ceil: 10, backend.Trunc: 11}

func (s scalar) LoadFloat(width backend.Width, to backend.Float, from backend.Address) {
	if width == backend.Bits64 {
		s.avx(vmovsdLoad, byte(to), 0, s.memory(from))
		return
	}
	s.avx(vmovssLoad, byte(to), 0, s.memory(from))
	s.avx(vcvtss2sd, byte(to), byte(to), direct(byte(to)))
}

func (s scalar) StoreFloat(width backend.Width, to backend.Address, from backend.Float) {
	if width == backend.Bits64 {
		s.avx(vmovsdStore, byte(from), 0, s.memory(to))
		return
	}
	s.avx(vcvtsd2ss, spareFloat, byte(from), direct(byte(from)))
	s.avx(vmovssStore, spareFloat, 0, s.memory(to))
}

func (s scalar) FloatConstant(to backend.Float, x float64) {
	s.floatBits(byte(to), math.Float64bits(x))
}

func (s scalar) floatBits(to byte, bits uint64) {
	if bits == 0 {
		s.avx(vxorpd, to, to, direct(to))
		return
	}
	s.constant(spareRegister, bits)
	s.avx(vmovqToFloat, to, 0, direct(spareRegister))
}

func (s scalar) MoveFloat(to, from backend.Float) { s.avx(vmovapd, byte(to), 0, direct(byte(from))) }

func (s scalar) FloatOp(op backend.FloatOp, to, a, b backend.Float) {
	if op >= backend.Sqrt {
		b = a
	}
	switch op {
	case backend.Floor, backend.Ceil, backend.Trunc:
		s.avx(vroundsd, byte(to), byte(a), direct(byte(a)))
		s.emit(roundingModes[op])
	case backend.Abs:
		s.floatBits(spareFloat, math.MaxInt64)
		s.avx(vandpd, byte(to), byte(a), direct(spareFloat))
	default:
		s.avx(vex{prefixF2, 1, 0, floatOpcodes[op]}, byte(to), byte(a), direct(byte(b)))
	}
}

func (s scalar) Truncate(to backend.Register, from backend.Float) {
	s.avx(vcvttsd2si, scalarRegisters[to], 0, direct(byte(from)))
}

// Convert clears its result first, or it would wait for the register's last value.
func (s scalar) Convert(to backend.Float, from backend.Register) {
	s.floatBits(byte(to), 0)
	s.avx(vcvtsi2sd, byte(to), byte(to), direct(scalarRegisters[from]))
}

// BranchFloat compares b with a, since only "above" and "above or equal" are false for NaN.
func (s scalar) BranchFloat(when backend.Condition, a, b backend.Float) backend.Jump {
	const below, aboveOrEqual, equal, notEqual, belowOrEqual, above, unordered = 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0xa
	s.avx(vucomisd, byte(b), 0, direct(byte(a)))
	switch when {
	case backend.Equal:
		s.emit(0x70|unordered, conditionalJumpSize)
		return s.jumpIf(equal)
	case backend.NotEqual:
		return s.jumpIf(notEqual, unordered)
	}
	return s.jumpIf([...]byte{backend.Less: above, backend.NotLess: belowOrEqual, backend.LessOrEqual: aboveOrEqual, backend.NotLessOrEqual: below}[when])
}
