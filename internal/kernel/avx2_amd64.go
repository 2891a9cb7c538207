package kernel

import "slices"

// scratch is the vector register kept free for conversions.
const scratch = 15

// A fuser turns one run of straight instructions into a loop that takes four
// lanes a round and keeps values in vector registers. It uses no fused
// multiply-add, which would change the bits.
type fuser struct {
	*x86
	plan *Plan
	// rest is the current instruction and those after it.
	rest []Value
	held [scratch]Value
	// unsaved marks registers whose value has not been written to the frame.
	unsaved [scratch]bool
}

// assemble makes machine code for each straight step. It returns nil if the
// system grants no executable memory.
func assemble(p *Plan) *nativeCode {
	var code x86
	for i := range p.steps {
		if s := &p.steps[i]; s.op == nop {
			for len(code.bytes)%64 != 0 {
				code.emit(0xcc)
			}
			s.entry = len(code.bytes)
			(&fuser{x86: &code, plan: p}).fuse(s.values)
		}
	}
	return newNativeCode(code.bytes)
}

func (f *fuser) fuse(values []Value) {
	start := f.beginLoop()
	end := int(values[len(values)-1])
	for i, v := range values {
		f.rest = values[i:]
		in := &f.plan.code[v]
		switch in.op {
		case opStore:
			f.store(in)
		case opTrap:
			f.trap(f.inVector(in.args[0]), int(in.immediate))
		case opSet:
			source := f.inVector(in.args[1])
			f.vex(vstore, ymm, source, 0, f.home(in.args[0]))
		default:
			r := f.compute(in)
			f.held[r], f.unsaved[r] = v, true
			if f.plan.lastUse[v] > end {
				f.save(r)
			}
		}
	}
	f.endLoop(start)
}

// compute emits an instruction that has a result, and returns the register that holds it.
func (f *fuser) compute(in *instruction) byte {
	switch in.op {
	case opLoad:
		return f.load(in)
	case Narrow:
		f.vex(vcvtpd2ps, ymm, scratch, 0, f.operand(in.args[0]))
		out := f.claim(1)
		f.vex(vcvtps2pd, ymm, out, 0, inRegister(scratch))
		return out
	case Select:
		mask, off := f.inVector(in.args[0]), f.inVector(in.args[2])
		on := f.operand(in.args[1])
		out := f.claim(1)
		f.vex(vblendvpd, ymm, out, off, on, mask<<4)
		return out
	}
	var source byte
	first, last := in.args[0], in.args[len(in.args)-1]
	if in.op == AndNot {
		first, last = last, first // the instruction inverts its first operand
	}
	if len(in.args) == 2 {
		source = f.inVector(first)
	}
	rm := f.operand(last)
	out := f.claim(1)
	op := vectorOps[in.op]
	f.vex(op.opcode, ymm, out, source, rm, op.immediate...)
	return out
}

func (f *fuser) load(in *instruction) byte {
	out := f.claim(1)
	element := f.plan.columns[in.immediate].Element
	cell := f.cell(int(in.immediate), element)
	switch element {
	case Float32:
		f.vex(vcvtps2pd, ymm, out, 0, cell)
	case Uint8:
		f.vex(vpmovzxbd, xmm, out, 0, cell)
		f.vex(vcvtdq2pd, ymm, out, 0, inRegister(out))
	default:
		f.vex(vcvtdq2pd, ymm, out, 0, cell)
	}
	return out
}

func (f *fuser) store(in *instruction) {
	source := f.inVector(in.args[0])
	element := f.plan.columns[in.immediate].Element
	cell := f.cell(int(in.immediate), element)
	switch element {
	case Float64:
		f.vex(vstore, ymm, source, 0, cell)
	case Float32:
		f.vex(vcvtpd2ps, ymm, scratch, 0, inRegister(source))
		f.vex(vstore, xmm, scratch, 0, cell)
	case Int32:
		f.vex(vcvttpd2dq, ymm, scratch, 0, inRegister(source))
		f.vex(vstore, xmm, scratch, 0, cell)
	case Uint8:
		f.vex(vcvttpd2dq, ymm, scratch, 0, inRegister(source))
		f.vex(vpackusdw, xmm, scratch, scratch, inRegister(scratch))
		f.vex(vpackuswb, xmm, scratch, scratch, inRegister(scratch))
		f.vex(vmovdStore, xmm, scratch, 0, cell)
	}
}

// home returns where a value lives in memory. For a column it overwrites rax.
func (f *fuser) home(v Value) operand {
	in := &f.plan.code[v]
	if f.plan.inPlace(v) {
		return f.cell(int(in.immediate), Float64)
	}
	at := operand{inMemory: true, base: memoryAt, index: noIndex, offset: (headerSize + f.plan.register[v]*registerStride) * 8}
	if !in.uniform {
		at.index, at.scale, f.plan.spills = laneIndex, 3, true
	}
	return at
}

// operand returns a value where it is, unless loading it now saves a load later.
func (f *fuser) operand(v Value) operand {
	if slices.Contains(f.held[:], v) || !f.plan.code[v].uniform && f.nextUse(v, 1) < len(f.rest) {
		return inRegister(f.inVector(v))
	}
	return f.home(v)
}

// inVector returns a register that holds v, loading it if need be.
func (f *fuser) inVector(v Value) byte {
	if r := slices.Index(f.held[:], v); r >= 0 {
		return byte(r)
	}
	r := f.claim(0)
	f.vex(vload, ymm, r, 0, f.home(v))
	f.held[r], f.unsaved[r] = v, false
	return r
}

// claim empties the register whose value is needed last, counting from rest[from].
func (f *fuser) claim(from int) byte {
	best, bestUse := 0, -1
	for r, v := range f.held {
		if use := f.nextUse(v, from); use > bestUse {
			best, bestUse = r, use
		}
	}
	if bestUse < len(f.rest) {
		f.save(byte(best))
	}
	f.held[best] = 0
	return byte(best)
}

func (f *fuser) nextUse(v Value, from int) int {
	for i := from; i < len(f.rest) && int(f.rest[i]) <= f.plan.lastUse[v]; i++ {
		if slices.Contains(f.plan.code[f.rest[i]].args, v) {
			return i
		}
	}
	return len(f.rest)
}

func (f *fuser) save(r byte) {
	if f.unsaved[r] {
		f.vex(vstore, ymm, r, 0, f.home(f.held[r]))
		f.unsaved[r] = false
	}
}
