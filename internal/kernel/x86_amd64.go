package kernel

import "encoding/binary"

// General registers, as the trampoline sets them up.
const (
	rax       = 0 // scratch
	laneIndex = 1 // rcx
	laneCount = 2 // rdx
	columnsAt = 6 // rsi
	memoryAt  = 7 // rdi
	noIndex   = 4
)

// An opcode is the VEX prefix (pp), opcode map and opcode byte of an instruction.
type opcode struct{ prefix, table, code byte }

// wide is the W bit, which shares the prefix's byte.
const wide = 0x80

var (
	vload      = opcode{1, 1, 0x10}
	vstore     = opcode{1, 1, 0x11}
	vmovmskpd  = opcode{1, 1, 0x50}
	vcvtpd2ps  = opcode{1, 1, 0x5a}
	vcvtps2pd  = opcode{0, 1, 0x5a}
	vcvtdq2pd  = opcode{2, 1, 0xe6}
	vcvttpd2dq = opcode{1, 1, 0xe6}
	vpmovzxbd  = opcode{1, 2, 0x31}
	vpackusdw  = opcode{1, 2, 0x2b}
	vpackuswb  = opcode{1, 1, 0x67}
	vmovdStore = opcode{1, 1, 0x7e}
	vblendvpd  = opcode{1, 3, 0x4b}
	vroundpd   = opcode{1, 3, 0x09}
	vcmppd     = opcode{1, 1, 0xc2}
)

// vectorOps has the lane-wise operations that are a single instruction.
var vectorOps = map[Op]struct {
	opcode
	immediate []byte
}{
	Sqrt: {opcode: opcode{1, 1, 0x51}}, Floor: {vroundpd, []byte{9}}, Ceil: {vroundpd, []byte{10}}, Trunc: {vroundpd, []byte{11}},
	Add: {opcode: opcode{1, 1, 0x58}}, Sub: {opcode: opcode{1, 1, 0x5c}},
	Mul: {opcode: opcode{1, 1, 0x59}}, Div: {opcode: opcode{1, 1, 0x5e}},
	Min: {opcode: opcode{1, 1, 0x5d}}, Max: {opcode: opcode{1, 1, 0x5f}},
	Equal: {vcmppd, []byte{0}}, Less: {vcmppd, []byte{1}}, LessEqual: {vcmppd, []byte{2}},
	Same: {opcode: opcode{1, 2, 0x29}},
	And:  {opcode: opcode{1, 1, 0x54}}, AndNot: {opcode: opcode{1, 1, 0x55}},
	Or: {opcode: opcode{1, 1, 0x56}}, Xor: {opcode: opcode{1, 1, 0x57}},
	AddBits: {opcode: opcode{1, 1, 0xd4}}, MulHalves: {opcode: opcode{1, 1, 0xf4}},
	ShiftLeft: {opcode: opcode{1 | wide, 2, 0x47}}, ShiftRight: {opcode: opcode{1 | wide, 2, 0x45}},
	Copy: {opcode: vload}, opPhi: {opcode: vload},
}

// A width is 128 or 256 bits.
type width byte

const (
	xmm width = 0
	ymm width = 1
)

// An operand is a vector register, or the memory at base + index<<scale + offset.
type operand struct {
	inMemory           bool
	base, index, scale byte
	offset             int
}

func inRegister(r byte) operand { return operand{base: r} }

// x86 collects machine code.
type x86 struct{ bytes []byte }

func (a *x86) emit(bytes ...byte) { a.bytes = append(a.bytes, bytes...) }
func (a *x86) emit32(n int)       { a.bytes = binary.LittleEndian.AppendUint32(a.bytes, uint32(n)) }

// vex emits "op reg, source, rm". An instruction without a source takes 0.
func (a *x86) vex(op opcode, w width, reg, source byte, rm operand, immediate ...byte) {
	a.emit(0xc4, ^(reg>>3<<7|rm.base>>3<<5)&0xe0|op.table, ^source&15<<3|byte(w)<<2|op.prefix, op.code)
	if rm.inMemory {
		a.emit(0x84|reg&7<<3, rm.scale<<6|rm.index<<3|rm.base)
		a.emit32(rm.offset)
	} else {
		a.emit(0xc0 | reg&7<<3 | rm.base&7)
	}
	a.emit(immediate...)
}

// cell emits the load of a column's address, and returns the current lanes' cells.
func (a *x86) cell(column int, element Element) operand {
	a.emit(0x48, 0x8b, 0x80|rax<<3|columnsAt) // mov rax, [rsi+offset]
	a.emit32(column * 8)
	return operand{inMemory: true, base: rax, index: laneIndex, scale: [...]byte{3, 2, 2, 0}[element]}
}

// beginLoop starts the loop over lanes, and returns its address for endLoop.
func (a *x86) beginLoop() int {
	a.emit(0x31, 0xc0|laneIndex<<3|laneIndex) // xor ecx, ecx
	return len(a.bytes)
}

func (a *x86) endLoop(start int) {
	a.emit(0x48, 0x83, 0xc0|laneIndex, 4)           // add rcx, 4
	a.emit(0x48, 0x39, 0xc0|laneCount<<3|laneIndex) // cmp rcx, rdx
	a.emit(0x0f, 0x82)                              // jb start
	a.emit32(start - len(a.bytes) - 4)
	a.emit(0xc3) // ret
}

// trap lowers the frame's limit to the first lane in which mask is on.
func (a *x86) trap(mask byte, reason int) {
	var record x86
	record.emit(0x48, 0x89, 0x40|rax<<3|memoryAt, limitWord*8) // mov [rdi+limit], rax
	record.emit(0x48, 0xc7, 0x40|memoryAt, reasonWord*8)       // mov [rdi+reason], reason
	record.emit32(reason)

	var lower x86
	lower.emit(0x0f, 0xbc, 0xc0)                              // bsf eax, eax
	lower.emit(0x48, 0x01, 0xc0|laneIndex<<3|rax)             // add rax, rcx
	lower.emit(0x48, 0x3b, 0x40|rax<<3|memoryAt, limitWord*8) // cmp rax, [rdi+limit]
	lower.emit(0x73, byte(len(record.bytes)))                 // jae past the record
	lower.emit(record.bytes...)

	a.vex(vmovmskpd, ymm, rax, 0, inRegister(mask))
	a.emit(0x85, 0xc0)                   // test eax, eax
	a.emit(0x74, byte(len(lower.bytes))) // jz past the rest
	a.emit(lower.bytes...)
}
