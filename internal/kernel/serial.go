package kernel

import (
	"math"
	"unsafe"
)

// serialState is the part of a frame that only the Serial backend uses.
type serialState struct {
	code []serialInstruction
	lane int
}

// A serialInstruction's operands are indexes into the frame's scalars, except
// that b is the target of a jump, or the number of a column or trap, and c
// is a loop's trap.
type serialInstruction struct {
	op           Op
	element      Element
	out, a, b, c int32
	run          func(*Call)
}

func (p *Plan) serialCode() []serialInstruction {
	var code []serialInstruction
	var open []int
	for v, in := range p.code {
		if in.op == nop || in.uniform || in.op == opCall && in.function.BatchOnly {
			continue
		}
		var args [3]Value
		copy(args[:], in.args)
		next := serialInstruction{op: in.op, out: int32(v), a: int32(args[0]), b: int32(args[1]), c: int32(args[2])}
		switch in.op {
		case opLoad, opStore:
			next.b, next.element = int32(in.immediate), p.columns[in.immediate].Element
		case opTrap:
			next.b = int32(in.immediate)
		case opPhi:
			next.op = Copy
		case opSet:
			next.op, next.out, next.a = Copy, next.a, next.b
		case opCall:
			next.run = in.function.Run
		case opIf:
			open = append(open, len(code))
		case opLoop:
			open = append(open, len(code))
			continue
		case opEnd:
			code[open[len(open)-1]].b = int32(len(code))
			open = open[:len(open)-1]
			continue
		case opRepeat:
			next.c = int32(in.immediate)
			next.b, open = int32(open[len(open)-1]), open[:len(open)-1]
		}
		code = append(code, next)
	}
	return code
}

// Lane is what a function must add to the numbers in [Call.Lanes] to get lanes
// of the batch: the current lane under Serial, and otherwise 0.
func (f *Frame) Lane() int { return f.serial.lane }

func (f *Frame) runSerial() {
	code := f.serial.code
	// Every operand was made from an index into the program, and scalars is
	// longer than the program.
	base := unsafe.Pointer(&f.scalars[0])
	w := func(i int32) *uint64 { return (*uint64)(unsafe.Add(base, uintptr(i)*8)) }
	x := func(i int32) *float64 { return (*float64)(unsafe.Add(base, uintptr(i)*8)) }
	for lane := 0; lane < f.limit(); lane++ {
		f.serial.lane = lane
		rounds := 0
		for next := 0; next < len(code); {
			in := &code[next]
			next++
			switch in.op {
			case Copy:
				*w(in.out) = *w(in.a)
			case Add:
				*x(in.out) = *x(in.a) + *x(in.b)
			case Sub:
				*x(in.out) = *x(in.a) - *x(in.b)
			case Mul:
				*x(in.out) = *x(in.a) * *x(in.b)
			case Div:
				*x(in.out) = *x(in.a) / *x(in.b)
			case Sqrt:
				*x(in.out) = math.Sqrt(*x(in.a))
			case Less:
				*w(in.out) = Mask(*x(in.a) < *x(in.b))
			case LessEqual:
				*w(in.out) = Mask(*x(in.a) <= *x(in.b))
			case Equal:
				*w(in.out) = Mask(*x(in.a) == *x(in.b))
			case Same:
				*w(in.out) = Mask(*w(in.a) == *w(in.b))
			case And:
				*w(in.out) = *w(in.a) & *w(in.b)
			case Or:
				*w(in.out) = *w(in.a) | *w(in.b)
			case AndNot:
				*w(in.out) = *w(in.a) &^ *w(in.b)
			case Select:
				*w(in.out) = blend(*w(in.a), *w(in.b), *w(in.c))
			case opLoad:
				*x(in.out) = in.element.Read(f.Columns[in.b], lane)
			case opStore:
				in.element.Write(f.Columns[in.b], lane, *x(in.a))
			case opCall:
				if *w(in.a) != 0 {
					in.run(&f.calls[in.out])
					if f.limit() <= lane {
						return
					}
				}
			case opIf:
				if *w(in.a) == 0 {
					next = int(in.b)
				}
			case opRepeat:
				if *w(in.a) != 0 {
					if rounds++; rounds%pollRounds == 0 && f.Stopped() {
						f.cut(lane, int(in.c))
						return
					}
					next = int(in.b)
				}
			case opTrap:
				if *w(in.a) != 0 {
					f.cut(lane, int(in.b))
					return
				}
			default:
				*w(in.out) = evaluate(in.op, *w(in.a), *w(in.b), *w(in.c))
			}
		}
	}
}
