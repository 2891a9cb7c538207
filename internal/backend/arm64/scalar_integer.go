package arm64

import (
	"github.com/ncsrun/ncs/internal/backend"
)

var (
	loads  = [...]uint32{backend.Bits64: 0xf8400000, backend.Bits32: 0xb8400000, backend.Signed32: 0xb8800000, backend.Bits16: 0x78400000, backend.Bits8: 0x38400000}
	stores = [...]uint32{backend.Bits64: 0xf8000000, backend.Bits32: 0xb8000000, backend.Signed32: 0xb8000000, backend.Bits16: 0x78000000, backend.Bits8: 0x38000000}
)

func (s scalar) Load(width backend.Width, to backend.Register, from backend.Address) {
	s.access(loads[width]|uint32(to), from)
}

func (s scalar) Store(width backend.Width, to backend.Address, from backend.Register) {
	s.access(stores[width]|uint32(from), to)
}

func (s scalar) Move(to, from backend.Register) {
	if to != from {
		s.emit(orr | fields(to, zeroRegister, from))
	}
}

var (
	withRegister = [...]uint32{
		backend.Add: addRegister, backend.Subtract: addRegister | subtractBit, backend.Multiply: 0x9b007c00, backend.And: 0x8a000000, backend.Xor: 0xca000000,
	}
	withMask = [...]uint32{backend.And: 0x92000000, backend.Xor: 0xd2000000}
)

func (s scalar) Op(op backend.Op, to, a, b backend.Register) {
	s.emit(withRegister[op] | fields(to, a, b))
}

func (s scalar) OpConstant(op backend.Op, to, a backend.Register, b int64) {
	operand, isMask := mask(uint64(b))
	switch {
	case op == backend.Add:
		s.add(0, to, a, b)
	case op == backend.Subtract:
		s.add(subtractBit, to, a, b)
	case op == backend.ShiftLeft:
		s.emit(ubfm | bitField(-int(b), 63-int(b)) | fields(to, a, 0))
	case op == backend.ShiftRight:
		s.emit(ubfm | bitField(int(b), 63) | fields(to, a, 0))
	case op != backend.Multiply && isMask:
		s.emit(withMask[op] | operand | fields(to, a, 0))
	default:
		s.Constant(spareRegister, uint64(b))
		s.Op(op, to, a, spareRegister)
	}
}

// The condition codes. As in backend.Condition, flipping the lowest bit negates one.
const eq, lo, mi, ls, lt, gt, le = 0x0, 0x3, 0x4, 0x9, 0xb, 0xc, 0xd

var integerConditions = [...]uint32{backend.Equal: eq, backend.Less: lt, backend.LessOrEqual: le, backend.Below: lo}

func (s scalar) jumpIf(codes []uint32, when backend.Condition) backend.Jump {
	return s.jump(branchIf | codes[when&^1] ^ uint32(when&1))
}

const compare = subtractBit | setsFlagsBit

func (s scalar) Branch(when backend.Condition, a, b backend.Register) backend.Jump {
	s.emit(addRegister | compare | fields(zeroRegister, a, b))
	return s.jumpIf(integerConditions[:], when)
}

func (s scalar) BranchConstant(when backend.Condition, a backend.Register, b int64) backend.Jump {
	switch {
	case b == 0 && when == backend.Equal:
		return s.jump(branchIfZero | uint32(a))
	case b == 0 && when == backend.NotEqual:
		return s.jump(branchIfZero | ifNotZeroBit | uint32(a))
	}
	s.add(compare, zeroRegister, a, b)
	return s.jumpIf(integerConditions[:], when)
}
