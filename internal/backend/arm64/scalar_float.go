package arm64

import (
	"math"

	"github.com/ncsrun/ncs/internal/backend"
)

const (
	// floatBit makes a load or store transfer a floating-point register.
	floatBit                   = 1 << 26
	fcvtToDouble, fcvtToSingle = 0x1e22c000, 0x1e624000
	fmov, fmovFromInteger      = 0x1e604000, 0x9e670000
	fmovImmediate, moviZero    = 0x1e601000, 0x2f00e400
	fcvtzs, scvtf, fcmp, fcsel = 0x9e780000, 0x9e620000, 0x1e602000, 0x1e600c00
)

var floatOps = [...]uint32{
	backend.FloatAdd: 0x1e602800, backend.FloatSubtract: 0x1e603800, backend.FloatMultiply: 0x1e600800, backend.FloatDivide: 0x1e601800,
	backend.Min: fcsel | mi<<12, backend.Max: fcsel | gt<<12,
	backend.Sqrt: 0x1e61c000, backend.Floor: 0x1e654000, backend.Ceil: 0x1e64c000, backend.Trunc: 0x1e65c000, backend.Abs: 0x1e60c000,
}

func (s scalar) LoadFloat(width backend.Width, to backend.Float, from backend.Address) {
	if s.access(loads[width]|floatBit|uint32(to), from); width == backend.Bits32 {
		s.emit(fcvtToDouble | fields(to, to, 0))
	}
}

func (s scalar) StoreFloat(width backend.Width, to backend.Address, from backend.Float) {
	if width == backend.Bits32 {
		s.emit(fcvtToSingle | fields(spareFloat, from, 0))
		from = spareFloat
	}
	s.access(stores[width]|floatBit|uint32(from), to)
}

func (s scalar) FloatConstant(to backend.Float, x float64) {
	switch bits := math.Float64bits(x); {
	case bits == 0:
		s.emit(moviZero | uint32(to))
	case bits<<16 == 0 && math.Abs(x) >= 0.125 && math.Abs(x) < 32:
		// The operand is the sign, three bits of exponent and four of fraction.
		s.emit(fmovImmediate | uint32(bits>>63<<7|bits>>48&0x7f)<<13 | uint32(to))
	default:
		s.Constant(spareRegister, bits)
		s.emit(fmovFromInteger | fields(to, spareRegister, 0))
	}
}

func (s scalar) MoveFloat(to, from backend.Float) { s.emit(fmov | fields(to, from, 0)) }

func (s scalar) FloatOp(op backend.FloatOp, to, a, b backend.Float) {
	if op == backend.Min || op == backend.Max {
		s.compareFloats(a, b) // FMIN and FMINNM both treat NaN and zeros otherwise
	} else if op >= backend.Sqrt {
		b = 0
	}
	s.emit(floatOps[op] | fields(to, a, b))
}

func (s scalar) Truncate(to backend.Register, from backend.Float) {
	s.emit(fcvtzs | fields(to, from, 0))
}

func (s scalar) Convert(to backend.Float, from backend.Register) {
	s.emit(scvtf | fields(to, from, 0))
}

func (s scalar) compareFloats(a, b backend.Float) { s.emit(fcmp | fields(backend.Float(0), a, b)) }

// floatConditions has the codes that are false for NaN, as "lt" and "le" are not.
var floatConditions = [...]uint32{backend.Equal: eq, backend.Less: mi, backend.LessOrEqual: ls}

func (s scalar) BranchFloat(when backend.Condition, a, b backend.Float) backend.Jump {
	s.compareFloats(a, b)
	return s.jumpIf(floatConditions[:], when)
}
