package backend_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"unsafe"

	. "github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/backend/execmem"
	"github.com/ncsrun/ncs/internal/backend/host"
)

// A machine is all that an instruction can see or change.
type machine struct {
	Saved
	memory [64]byte
	taken  bool
}

func (m *machine) float(r Float) float64 { return math.Float64frombits(m.Floats[r]) }

func (m *machine) setFloat(r Float, x float64) { m.Floats[r] = math.Float64bits(x) }

// A trial is one instruction. Model prepares the machine and returns what the instruction does to it.
type trial struct {
	name    []any
	address int
	model   func(*machine) func(*machine)
}

// A bench runs instructions on this processor, with other bits in every register.
type bench struct {
	*ScalarTarget
	Scalar
	code    Code
	trials  []trial
	machine *machine
}

func newBench(t *testing.T) *bench {
	target, err := host.Scalar()
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{ScalarTarget: target, machine: new(machine)}
	b.Scalar = target.Assemble(&b.code)
	t.Cleanup(func() { b.run(t) })
	return b
}

func inFrame(offset int) Address {
	return Address{Base: Frame, Index: NoRegister, Offset: int64(offset)}
}

// try adds a trial. Emit may return a jump. Enter keeps no scratch registers, so the code does.
func (b *bench) try(emit func() []Jump, model func(*machine) func(*machine), name ...any) {
	b.trials = append(b.trials, trial{name, b.code.Here(), model})
	for r := Scratch0; r < FirstRegister; r++ {
		b.Load(Bits64, r, inFrame(8*int(r)))
	}
	for r := range FirstFloat {
		b.LoadFloat(Bits64, r, inFrame(8*(MaxRegisters+int(r))))
	}
	jumps := emit()
	for result := range 1 + len(jumps) {
		if result == 1 {
			b.Link(jumps[0], jumps[0].Start) // a jump can be linked again
			b.Link(jumps[0], b.code.Here())
		}
		for r := Scratch0; r < FirstRegister; r++ {
			b.Store(Bits64, inFrame(8*int(r)), r)
		}
		for r := range FirstFloat {
			b.StoreFloat(Bits64, inFrame(8*(MaxRegisters+int(r))), r)
		}
		b.Return(int32(result) * -70000)
	}
}

// check is try for an instruction that needs no preparing and does not jump.
func (b *bench) check(emit func(), effect func(*machine), name ...any) {
	b.try(func() []Jump { emit(); return nil }, func(*machine) func(*machine) { return effect }, name...)
}

var (
	integers = []int64{
		0, 1, -1, 7, 127, 128, -128, -129, 255, 4095, 4096, 4097, -4095, -4096, 0xfff000, 1 << 24, 0xff00, 0x12340000, 0xffff0000ffff, -0x10000,
		math.MaxInt32, math.MaxInt32 + 1, math.MinInt32, math.MinInt32 - 1, math.MaxUint32, 1 << 48, -1 << 48, 0x123456789abcdef, -0x123456789abc, math.MaxInt64, math.MinInt64,
	}
	floats = []float64{0, math.Copysign(0, -1), 1, -1, 0.1, -0.5, 2.5, -1e15 - 0.5, 1e-320, 3.5e38, 1 << 53, math.Inf(1), math.Inf(-1), math.NaN()}
)

func (b *bench) run(t *testing.T) {
	memory, err := execmem.Load(b.code.Bytes)
	if err != nil {
		t.Fatal(err)
	}
	defer runtime.KeepAlive(memory)
	random, m, failures := rand.New(rand.NewPCG(1, 2)), b.machine, 0
	for _, trial := range b.trials {
		for range 4 {
			for r := range MaxRegisters {
				m.Integers[r] = uint64(integers[random.IntN(len(integers))])
				m.setFloat(Float(r), floats[random.IntN(len(floats))])
			}
			for i := 0; i < len(m.memory); i += 8 {
				binary.LittleEndian.PutUint64(m.memory[i:], random.Uint64())
			}
			m.taken = false
			effect := trial.model(m)
			before, want := *m, *m
			effect(&want)
			result, _ := b.Enter(memory.Address()+uintptr(trial.address), &m.Saved)
			m.taken = result == -70000
			for r := range Float(MaxRegisters) {
				if math.IsNaN(m.float(r)) && math.IsNaN(want.float(r)) {
					want.Floats[r] = m.Floats[r]
				}
			}
			if *m != want {
				t.Errorf("%s\nfrom %x\ngot  %x\nwant %x", fmt.Sprintln(trial.name...), before.Saved, m.Saved, want.Saved)
				if failures++; failures == 5 {
					return
				}
			}
		}
	}
	t.Log(len(b.trials), "instructions")
}

func (b *bench) registers(yield func(Register) bool) {
	for r := Scratch0; r < b.Registers && yield(r); r++ {
	}
}

func apply(op Op, a, b uint64) uint64 {
	return [...]uint64{Add: a + b, Subtract: a - b, Multiply: a * b, And: a & b, Xor: a ^ b, ShiftLeft: a << b, ShiftRight: a >> b}[op]
}

func TestIntegerOperations(t *testing.T) {
	b := newBench(t)
	for to := range b.registers {
		for _, n := range integers {
			b.check(func() { b.Constant(to, uint64(n)) }, func(m *machine) { m.Integers[to] = uint64(n) }, "constant", to, n)
		}
		for x := range b.registers {
			b.check(func() { b.Move(to, x) }, func(m *machine) { m.Integers[to] = m.Integers[x] }, "move", to, x)
			for op := Add; op <= ShiftRight; op++ {
				constants := []int64{0, 1, 3, 31, 32, 63}
				if op < ShiftLeft {
					constants = integers
					for y := range b.registers {
						b.check(func() { b.Op(op, to, x, y) }, func(m *machine) { m.Integers[to] = apply(op, m.Integers[x], m.Integers[y]) }, "op", op, to, x, y)
					}
				}
				for _, n := range constants {
					b.check(func() { b.OpConstant(op, to, x, n) }, func(m *machine) { m.Integers[to] = apply(op, m.Integers[x], uint64(n)) }, "op constant", op, to, x, n)
				}
			}
		}
	}
}

// given is check for an instruction whose operands are set first.
func (b *bench) given(prepare func(*machine), emit func() []Jump, effect func(*machine), name ...any) {
	b.try(emit, func(m *machine) func(*machine) { prepare(m); return effect }, name...)
}

func TestFloatOperations(t *testing.T) {
	b := newBench(t)
	for to := range b.Floats {
		for _, x := range append([]float64{0.12109375, 0.125, 1.03125, 31, 32}, floats...) {
			b.check(func() { b.FloatConstant(to, x) }, func(m *machine) { m.setFloat(to, x) }, "constant", to, x)
		}
		for r := range b.registers {
			b.check(func() { b.Convert(to, r) }, func(m *machine) { m.setFloat(to, float64(int64(m.Integers[r]))) }, "convert", to, r)
			for _, x := range []float64{-2.9, 0.9, 1e18} {
				b.given(func(m *machine) { m.setFloat(to, x) }, func() []Jump { b.Truncate(r, to); return nil },
					func(m *machine) { m.Integers[r] = uint64(int64(x)) }, "truncate", r, to, x)
			}
		}
		for x := range b.Floats {
			b.check(func() { b.MoveFloat(to, x) }, func(m *machine) { m.Floats[to] = m.Floats[x] }, "move", to, x)
			for y := range b.Floats {
				for op := FloatAdd; op <= Abs; op++ {
					b.check(func() { b.FloatOp(op, to, x, y) }, func(m *machine) { m.setFloat(to, op.Apply(m.float(x), m.float(y))) }, "op", op, to, x, y)
				}
			}
		}
	}
}

func holds[T int64 | float64](when Condition, a, b T) bool {
	return [...]bool{Equal: a == b, Less: a < b, LessOrEqual: a <= b, Below: uint64(a) < uint64(b)}[when&^1] == (when&1 == 0)
}

func TestBranches(t *testing.T) {
	b, nothing := newBench(t), func(*machine) {}
	b.given(nothing, func() []Jump { return []Jump{b.Jump()} }, func(m *machine) { m.taken = true }, "jump")
	for when := Equal; when <= NotBelow; when++ {
		for x := range b.registers {
			for y := range b.registers {
				b.given(nothing, func() []Jump { return []Jump{b.Branch(when, x, y)} },
					func(m *machine) { m.taken = holds(when, int64(m.Integers[x]), int64(m.Integers[y])) }, "branch", when, x, y)
			}
			for _, n := range integers {
				for _, near := range []int64{n - 1, n, n + 1, 0, math.MinInt64} {
					b.given(func(m *machine) { m.Integers[x] = uint64(near) }, func() []Jump { return []Jump{b.BranchConstant(when, x, n)} },
						func(m *machine) { m.taken = holds(when, near, n) }, "branch constant", when, x, near, n)
				}
			}
		}
	}
	for when := Equal; when < Below; when++ {
		for x := range b.Floats {
			for y := range b.Floats {
				// There are more pairs of registers than of numbers, so this meets them all.
				pair := int(x)*int(b.Floats) + int(y)
				operands := func(m *machine) {
					m.setFloat(x, floats[pair%len(floats)])
					m.setFloat(y, floats[pair/len(floats)%len(floats)])
				}
				b.given(operands, func() []Jump { return []Jump{b.BranchFloat(when, x, y)} },
					func(m *machine) { m.taken = holds(when, m.float(x), m.float(y)) }, "branch float", when, x, y)
				cleared := (x + 2*y) % b.Floats
				b.given(operands, func() []Jump { b.ClearUnless(when, cleared, x, y); return nil }, func(m *machine) {
					if !holds(when, m.float(x), m.float(y)) {
						m.setFloat(cleared, 0)
					}
				}, "clear unless", when, cleared, x, y)
			}
		}
	}
}

func TestAddresses(t *testing.T) {
	b, random := newBench(t), rand.New(rand.NewPCG(3, 4))
	start := int64(uintptr(unsafe.Pointer(&b.machine.memory)))
	offsets := []int64{0, 1, 8, -8, 127, 128, -128, -129, 255, 256, -256, -257, 4095, 4096, 32760, 32768, 1 << 20, math.MaxInt32, math.MinInt32}
	for base := NoRegister; base < b.Registers; base++ {
		for index := NoRegister; index < b.Registers; index++ {
			for n := range 4 * len(offsets) {
				a := Address{Base: base, Index: index, Shift: uint8(n % 4), Offset: offsets[n/4]}
				switch {
				case index == Frame, base > Frame && index > Frame && base != index && random.IntN(8) > 0:
					continue
				case base == Frame && index == NoRegister:
					a.Offset = int64(unsafe.Offsetof(b.machine.memory)) + int64(n%32)
				case base == NoRegister && (index == NoRegister || n%3 == 0):
					a.Offset = start + int64(n%32)
				}
				b.tryAddress(a, start, Scratch0+Register(random.IntN(int(b.Registers-Scratch0))), Float(random.IntN(int(b.Floats))))
			}
		}
	}
}

// tryAddress tries every access of an address, whose registers are set so that it lies in the machine's memory.
func (b *bench) tryAddress(a Address, start int64, r Register, f Float) {
	term := func(m *machine, r Register) int64 {
		switch r {
		case NoRegister:
			return 0
		case Frame:
			return int64(uintptr(unsafe.Pointer(b.machine)))
		}
		return int64(m.Integers[r])
	}
	at := func(m *machine) int64 { return term(m, a.Base) + term(m, a.Index)<<a.Shift + a.Offset - start }
	aim := func(m *machine) {
		if a.Index == NoRegister {
			if a.Base > Frame {
				m.Integers[a.Base] -= uint64(at(m) - 24)
			}
			return
		}
		m.Integers[a.Index] = 0
		if a.Base > Frame && a.Base != a.Index {
			m.Integers[a.Base] %= 1 << 40
		}
		stride := int64(1) << a.Shift
		if a.Base == a.Index {
			stride++
		}
		m.Integers[a.Index] = uint64((24 - at(m)) / stride)
	}
	try := func(emit func(), effect func(m *machine, cell []byte), name ...any) {
		b.given(aim, func() []Jump { emit(); return nil }, func(m *machine) { effect(m, m.memory[at(m):]) }, append(name, a, r, f)...)
	}
	le := binary.LittleEndian
	try(func() { b.LoadAddress(r, a) }, func(m *machine, _ []byte) { m.Integers[r] = uint64(at(m) + start) }, "address")
	for width, size := range map[Width]int{Bits64: 8, Bits32: 4, Signed32: 4, Bits16: 2, Bits8: 1} {
		try(func() { b.Load(width, r, a) }, func(m *machine, cell []byte) {
			if m.Integers[r] = le.Uint64(cell) & (1<<(8*size) - 1); width == Signed32 {
				m.Integers[r] = uint64(int32(m.Integers[r]))
			}
		}, "load", width)
		try(func() { b.Store(width, a, r) }, func(m *machine, cell []byte) { copy(cell, le.AppendUint64(nil, m.Integers[r])[:size]) }, "store", width)
	}
	try(func() { b.LoadFloat(Bits64, f, a) }, func(m *machine, cell []byte) { m.Floats[f] = le.Uint64(cell) }, "load float")
	try(func() { b.StoreFloat(Bits64, a, f) }, func(m *machine, cell []byte) { le.PutUint64(cell, m.Floats[f]) }, "store float")
	try(func() { b.LoadFloat(Bits32, f, a) }, func(m *machine, cell []byte) { m.setFloat(f, float64(math.Float32frombits(le.Uint32(cell)))) }, "load float32")
	try(func() { b.StoreFloat(Bits32, a, f) }, func(m *machine, cell []byte) { le.PutUint32(cell, math.Float32bits(float32(m.float(f)))) }, "store float32")
}
