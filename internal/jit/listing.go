package jit

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// lastRegister stands for the top of the stack in instructions that take any number of values.
const lastRegister = 255

// registerSet is a set of one function's Lua registers.
type registerSet [4]uint64

// add takes a range. An operand that names a constant is beyond every register.
func (s *registerSet) add(first, last int) {
	for r := first; r <= min(last, lastRegister); r++ {
		s[r>>6] |= 1 << (r & 63)
	}
}

func (s *registerSet) has(r int) bool { return r <= lastRegister && s[r>>6]>>(r&63)&1 != 0 }

func (s registerSet) with(t registerSet) registerSet {
	return registerSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s registerSet) without(t registerSet) registerSet {
	return registerSet{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]}
}

// An instruction is decoded bytecode, with what the compiler derives from it.
type instruction struct {
	word          uint32
	op, a, b, c   int
	reads, writes registerSet
	// next follows it, and target is where it may go instead. Either may be -1.
	next, target int

	// live has the registers whose value before it may still be read.
	live registerSet
	// predecessors is how many instructions lead to it. All lie from first to last.
	predecessors, first, last int
	startsLoop                bool
}

func (in *instruction) bx() int { return in.c<<9 | in.b }

// A listing is a function's analysed bytecode.
type listing struct {
	proto *lua.FunctionProto
	code  []instruction
	// captured has the names under which closures know each register.
	captured map[int][]string
}

func analyse(proto *lua.FunctionProto) *listing {
	l := &listing{proto: proto, code: make([]instruction, len(proto.Code)), captured: map[int][]string{}}
	var positions []int
	for pc := range vm.Instructions(proto) {
		positions = append(positions, pc)
		l.decode(pc)
	}
	l.code[0].predecessors++
	for _, pc := range positions {
		l.link(pc, l.code[pc].next)
		l.link(pc, l.code[pc].target)
	}
	for changed := true; changed; {
		changed = false
		for _, pc := range slices.Backward(positions) {
			in := &l.code[pc]
			after := l.liveAt(in.next).with(l.liveAt(in.target))
			if in.op == lua.OP_TESTSET { // it assigns on one way only
				after = l.liveAt(in.next).without(in.writes).with(l.liveAt(in.target))
			} else {
				after = after.without(in.writes)
			}
			if live := after.with(in.reads); live != in.live {
				in.live, changed = live, true
			}
		}
	}
	return l
}

func (l *listing) liveAt(pc int) registerSet {
	if pc < 0 || pc >= len(l.code) {
		return registerSet{}
	}
	return l.code[pc].live
}

func (l *listing) link(from, to int) {
	if to < 0 || to >= len(l.code) {
		return
	}
	in := &l.code[to]
	in.predecessors, in.first, in.last = in.predecessors+1, min(in.first, from), max(in.last, from)
	if op := l.code[from].op; op == lua.OP_FORLOOP || op == lua.OP_TFORLOOP {
		l.code[from].startsLoop = true // a for loop is entered at its end
	} else if to <= from {
		in.startsLoop = true
	}
}

// varying returns the registers that may differ between the ways into an instruction.
func (l *listing) varying(pc int) (set registerSet) {
	for _, in := range l.code[l.code[pc].first : l.code[pc].last+1] {
		set = set.with(in.writes)
	}
	return set
}

// used returns the registers that the loop with this head reads.
func (l *listing) used(pc int) (set registerSet) {
	for _, in := range l.code[l.code[pc].first : l.code[pc].last+1] {
		set = set.with(in.reads)
	}
	return set
}

// counted returns the last of count registers from first, where -1 is any number.
func counted(first, count int) int {
	if count < 0 {
		return lastRegister
	}
	return first + count - 1
}

func (l *listing) decode(pc int) {
	word, in := l.proto.Code[pc], &l.code[pc]
	a, b, c := vm.FieldA.Get(word), vm.FieldB.Get(word), vm.FieldC.Get(word)
	*in = instruction{word: word, op: vm.Opcode(word), a: a, b: b, c: c, next: pc + 1, target: -1, first: pc, last: pc}
	reads := func(operands ...int) {
		for _, operand := range operands {
			in.reads.add(operand, operand)
		}
	}
	switch in.op {
	case lua.OP_LOADK, lua.OP_GETUPVAL, lua.OP_GETGLOBAL, lua.OP_NEWTABLE:
		in.writes.add(a, a)
	case lua.OP_MOVE, lua.OP_MOVEN, lua.OP_UNM, lua.OP_NOT, lua.OP_LEN:
		reads(b)
		in.writes.add(a, a)
	case lua.OP_GETTABLE, lua.OP_GETTABLEKS, lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW:
		reads(b, c)
		in.writes.add(a, a)
	case lua.OP_SELF:
		reads(b, c)
		in.writes.add(a, a+1)
	case lua.OP_LOADBOOL:
		in.writes.add(a, a)
		in.next += min(c, 1)
	case lua.OP_LOADNIL:
		in.writes.add(a, b)
	case lua.OP_SETGLOBAL, lua.OP_SETUPVAL:
		reads(a)
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		reads(a, b, c)
	case lua.OP_CONCAT:
		in.reads.add(b, c)
		in.writes.add(a, a)
	case lua.OP_JMP:
		in.next += in.bx() - vm.JumpRange
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		reads(b, c)
		in.target = pc + 2
	case lua.OP_TEST:
		reads(a)
		in.target = pc + 2
	case lua.OP_TESTSET:
		reads(b)
		in.writes.add(a, a)
		in.target = pc + 2
	case lua.OP_CALL, lua.OP_TAILCALL:
		in.reads.add(a, counted(a+1, b-1))
		in.writes.add(a, lastRegister)
	case lua.OP_RETURN:
		in.reads.add(a, counted(a, b-1))
		in.next = -1
	case lua.OP_VARARG:
		in.writes.add(a, counted(a, b-1))
	case lua.OP_FORPREP:
		reads(a, a+1, a+2)
		in.writes.add(a, a)
		in.next += in.bx() - vm.JumpRange
	case lua.OP_FORLOOP:
		reads(a, a+1, a+2)
		in.writes.add(a, a)
		in.writes.add(a+3, a+3)
		in.target = pc + 1 + in.bx() - vm.JumpRange
	case lua.OP_TFORLOOP:
		reads(a, a+1, a+2)
		in.writes.add(a+2, lastRegister)
		jump := instruction{b: vm.FieldB.Get(l.proto.Code[pc+1]), c: vm.FieldC.Get(l.proto.Code[pc+1])}
		in.next, in.target = pc+2, pc+2+jump.bx()-vm.JumpRange
	case lua.OP_SETLIST:
		if in.reads.add(a, a+b); b == 0 {
			in.reads.add(a, lastRegister)
		}
		if c == 0 {
			in.c, in.next = int(l.proto.Code[pc+1]), pc+2
		}
	case lua.OP_CLOSURE:
		in.writes.add(a, a)
		nested := l.proto.FunctionPrototypes[in.bx()]
		for i, capture := range l.captures(pc) {
			if r := vm.FieldB.Get(capture); vm.Opcode(capture) != lua.OP_GETUPVAL {
				l.captured[r] = append(l.captured[r], nested.DbgUpvalues[i])
				if r != a {
					reads(r)
				}
			}
		}
		in.next += int(nested.NumUpvalues)
	}
}

// captures returns the words after a CLOSURE, which say where its upvalues come from.
func (l *listing) captures(pc int) []uint32 {
	return l.proto.Code[pc+1:][:l.proto.FunctionPrototypes[l.code[pc].bx()].NumUpvalues]
}
