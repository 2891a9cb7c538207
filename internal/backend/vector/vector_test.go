package vector_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/ncsrun/ncs/internal/backend/amd64"
	"github.com/ncsrun/ncs/internal/backend/arm64"
	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

var backends = map[string]*vector.Target{"portable": nil}

func init() {
	ir.Verifying = true
	for _, target := range []*vector.Target{amd64.Vector, arm64.Vector} {
		if target.Enter != nil {
			backends[target.Name] = target
		}
	}
}

func frameFor(p *ir.Program, target *vector.Target, columns ...unsafe.Pointer) *vector.Frame {
	f := vector.Compile(p, target, func(*ir.Helper) bool { return true }).NewFrame(nil)
	f.Bind()
	f.Stopped = func() bool { return true }
	copy(f.Columns, columns)
	return f
}

func run(p *ir.Program, target *vector.Target, n int, columns ...unsafe.Pointer) (finished, exit int) {
	return frameFor(p, target, columns...).Run(n)
}

func at[T any](s []T) unsafe.Pointer { return unsafe.Pointer(&s[0]) }

func sameWord(a, b uint64) bool { return a == b || math.IsNaN(ir.Float(a)) && math.IsNaN(ir.Float(b)) }

var awkward = []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -2.5, 1e-320, 1e308, 3e38, 4e38, 1 << 53, math.Inf(1), math.Inf(-1), math.NaN(), 0.1, ir.Float(11)}

func TestEveryOperationMatchesItsDefinition(t *testing.T) {
	var x, y, mask []uint64
	for i, p := range awkward {
		for j, q := range awkward {
			x, y, mask = append(x, ir.Word(p)), append(y, ir.Word(q)), append(mask, ir.Mask((i+j)%3 == 0))
		}
	}
	x = x[:ir.Lanes-1] // so that some lanes are left over from the fours
	for op := ir.Copy; op <= ir.Select; op++ {
		inputs := [][]uint64{x, y, y}
		if op == ir.Select {
			inputs = [][]uint64{mask, x, y}
		}
		b := ir.NewBuilder()
		var args []ir.Value
		for range 3 {
			args = append(args, b.Load(b.NewColumn(ir.Column{})))
		}
		if op == ir.ShiftLeft || op == ir.ShiftRight {
			inputs[1], args[1] = slices.Repeat([]uint64{11}, len(x)), b.Bits(11)
		}
		p := b.Finish([]int{b.NewColumn(ir.Column{})}, []ir.Value{b.Op(op, args[:op.Arity()]...)})
		for name, backend := range backends {
			out := make([]uint64, len(x))
			run(p, backend, len(x), at(inputs[0]), at(inputs[1]), at(inputs[2]), at(out))
			for i, got := range out {
				want := ir.Evaluate(op, inputs[0][i], inputs[1][i], inputs[2][i])
				if got != want && (op > ir.Div && op != ir.MulAdd || !sameWord(got, want)) {
					t.Fatalf("%s %s(%v, %v) = %#x, want %#x", name, op, ir.Float(x[i]), ir.Float(y[i]), got, want)
				}
			}
		}
	}
}

func TestNarrowColumnsStopAtTheBatchEdge(t *testing.T) {
	b := ir.NewBuilder()
	var columns []int
	var values []ir.Value
	for _, element := range []ir.Element{ir.Float32, ir.Int32, ir.Uint8} {
		columns = append(columns, b.NewColumn(ir.Column{Element: element}))
		values = append(values, b.Op(ir.Add, b.Load(columns[len(columns)-1]), b.Number(200)))
	}
	p := b.Finish(columns, values)
	for name, backend := range backends {
		f, i, u := slices.Repeat([]float32{0.5}, 8), slices.Repeat([]int32{-300}, 8), slices.Repeat([]uint8{55}, 8)
		run(p, backend, 7, at(f), at(i), at(u))
		for lane := range 7 {
			if f[lane] != 200.5 || i[lane] != -100 || u[lane] != 255 {
				t.Errorf("%s: lane %d holds %v %v %v", name, lane, f[lane], i[lane], u[lane])
			}
		}
		if f[7] != 0.5 || i[7] != -300 || u[7] != 55 {
			t.Errorf("%s wrote past the batch", name)
		}
	}
}

func counting(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i)
	}
	return values
}

func TestATrapKeepsOnlyEarlierLanes(t *testing.T) {
	b := ir.NewBuilder()
	column := b.NewColumn(ir.Column{Name: "x"})
	b.Trap(b.Op(ir.Less, b.Number(8), b.Load(column)), 3)
	var lane int
	b.Trap(b.Op(ir.Equal, b.Input("at", nil, func() uint64 { return ir.Word(float64(lane)) }), b.Load(column)), 7)
	p := b.Finish([]int{column}, []ir.Value{b.Number(-1)})
	for name, backend := range backends {
		for lane = range 11 {
			x := counting(11)
			finished, reason := run(p, backend, len(x), at(x))
			wantReason := map[bool]int{true: 7, false: 3}[lane < 9]
			want := append(slices.Repeat([]float64{-1}, min(lane, 9)), counting(11)[min(lane, 9):]...)
			if finished != min(lane, 9) || reason != wantReason || !slices.Equal(x, want) {
				t.Errorf("%s, trap at %d: finished %d for reason %d with %v", name, lane, finished, reason, x)
			}
		}
	}
	if text := p.String(); !strings.Contains(text, "equal $at v") || !strings.Contains(text, "store x -1") {
		t.Errorf("listing:\n%s", text)
	}
}

// fibonacci swaps two phis each round, for as many rounds as the column says.
func fibonacci() *ir.Program {
	b := ir.NewBuilder()
	column := b.NewColumn(ir.Column{})
	running, left, x, y := b.Phi(b.True), b.Phi(b.Load(column)), b.Phi(b.Number(0)), b.Phi(b.Number(1))
	b.Loop()
	going := b.Op(ir.And, running, b.Op(ir.Less, b.False, left))
	b.Repeat(running, 5, []ir.Value{running, left, y, x},
		[]ir.Value{going, b.Op(ir.Sub, left, b.Number(1)), b.Op(ir.Select, going, b.Op(ir.Add, x, y), y), b.Op(ir.Select, going, y, x)})
	return b.Finish([]int{column}, []ir.Value{x})
}

func TestLanesLeaveALoopOneByOne(t *testing.T) {
	for name, backend := range backends {
		x := counting(10)
		x[9] = math.Inf(1)
		finished, reason := run(fibonacci(), backend, len(x), at(x))
		if want := []float64{0, 1, 1, 2, 3, 5, 8, 13, 21, math.Inf(1)}; finished != 9 || reason != 5 || !slices.Equal(x, want) {
			t.Errorf("%s: finished %d for reason %d with %v", name, finished, reason, x)
		}
	}
}

func TestCallsSeeOnlyTheirLanes(t *testing.T) {
	var seen []float64
	record := &ir.Helper{Run: func(c *ir.Invocation) {
		for _, lane := range c.Lanes {
			seen = append(seen, ir.Float(c.Args[0][lane]))
		}
	}}
	b := ir.NewBuilder()
	x := b.Load(b.NewColumn(ir.Column{}))
	for _, bound := range []float64{6, 100} {
		mask := b.Op(ir.Less, b.Number(bound), x)
		b.If(mask)
		b.Call(record, mask, x)
		b.End()
	}
	p := b.Finish(nil, nil)
	for name, backend := range backends {
		seen = nil
		run(p, backend, 10, at(counting(10)))
		if !slices.Equal(seen, []float64{7, 8, 9}) {
			t.Errorf("%s called with %v", name, seen)
		}
	}
}

// halve has an inline form that misses numbers above 15.
var halve = &ir.Helper{Name: "halve", Purity: ir.Pure, Run: func(call *ir.Invocation) {
	for _, lane := range call.Lanes {
		call.Out[lane] = ir.Word(ir.Float(call.Args[0][lane]) / 2)
	}
}, Inline: func(b *ir.Builder, args []ir.Value) (result, missed ir.Value) {
	missed = b.Op(ir.Less, b.Number(15), args[0])
	return b.Op(ir.AndNot, b.Op(ir.Mul, args[0], b.Number(0.5)), missed), missed
}}

// randomCode emits instructions for the lanes of mask, with more live values than there are registers.
func randomCode(b *ir.Builder, random *rand.Rand, values []ir.Value, mask ir.Value, depth int) ir.Value {
	values = slices.Clone(values)
	pick := func() ir.Value { return values[random.IntN(len(values))] }
	for range 10 + 12*depth {
		next := b.Op([]ir.Op{ir.Add, ir.Sub, ir.Min, ir.Max}[random.IntN(4)], pick(), pick())
		condition := b.Op(ir.And, mask, b.Op(ir.Less, pick(), pick()))
		switch roll := random.IntN(40); {
		case roll < 2 && depth > 0:
			b.If(condition)
			next = randomCode(b, random, values, condition, depth-1)
			b.End()
		case roll < 4 && depth > 0:
			start, rounds := pick(), b.Op(ir.Min, b.Abs(pick()), b.Number(3))
			running, left, total := b.Phi(condition), b.Phi(rounds), b.Phi(start)
			b.Loop()
			result := randomCode(b, random, append(values, total), running, depth-1)
			b.Repeat(running, 1, []ir.Value{running, left, total}, []ir.Value{
				b.Op(ir.And, running, b.Op(ir.Less, b.False, left)), b.Op(ir.Sub, left, b.Number(1)), b.Op(ir.Select, running, result, total),
			})
			next = total
		case roll == 4:
			next = b.Call(halve, condition, pick())
		case roll == 5 && random.IntN(8) == 0:
			next = b.Call(&ir.Helper{Purity: ir.Pure, Run: halve.Run}, condition, pick())
		case roll == 6 && random.IntN(8) == 0:
			b.Trap(b.Op(ir.And, condition, b.Op(ir.Equal, values[0], b.Number(float64(10+random.IntN(30))))), 2)
		case roll == 7:
			next = b.Op(ir.MulAdd, pick(), b.Number(0.25), pick())
		}
		values = append(values, b.Op(ir.Select, condition, next, pick()))
	}
	sum := b.Number(1)
	for _, v := range values {
		sum = b.Op(ir.Add, sum, b.Op(ir.Mul, v, b.Number(1./64)))
	}
	return sum
}

func TestRandomProgramsAgree(t *testing.T) {
	for seed := range uint64(150) {
		b := ir.NewBuilder()
		columns := []int{b.NewColumn(ir.Column{}), b.NewColumn(ir.Column{})}
		values := []ir.Value{b.Load(columns[0]), b.Load(columns[1]), b.Number(0.75)}
		p := b.Finish(columns, []ir.Value{randomCode(b, rand.New(rand.NewPCG(seed, 0)), values, b.True, int(seed%3)), values[0]})
		outcome := func(target *vector.Target) (data []float64, finished, exit int) {
			data = counting(42)
			f := frameFor(p, target, at(data), at(data[21:]))
			f.Stopped = func() bool { return false }
			finished, exit = f.Run(21)
			return data, finished, exit
		}
		want, wantFinished, wantExit := outcome(nil)
		if wantFinished > 0 && want[20+wantFinished] != float64(wantFinished-1) {
			t.Fatalf("seed %d: a column was overwritten before it was read: %v", seed, want)
		}
		for name, backend := range backends {
			if got, finished, exit := outcome(backend); !slices.Equal(got, want) || finished != wantFinished || exit != wantExit {
				t.Fatalf("seed %d: %s finished %d with %v, want %d with %v", seed, name, finished, got, wantFinished, want)
			}
		}
	}
}

func TestALongLoopPausesAndGoesOn(t *testing.T) {
	for name, backend := range backends {
		b := ir.NewBuilder()
		column := b.NewColumn(ir.Column{})
		limit := b.Op(ir.Mul, b.Load(column), b.Number(20000))
		running, count := b.Phi(b.True), b.Phi(b.False)
		b.Loop()
		going := b.Op(ir.And, running, b.Op(ir.Less, count, limit))
		b.Repeat(running, 0, []ir.Value{running, count}, []ir.Value{going, b.Op(ir.Add, count, b.Op(ir.And, going, b.Number(1)))})
		x, polls := counting(8), 0
		f := frameFor(b.Finish([]int{column}, []ir.Value{count}), backend, at(x))
		f.Stopped = func() bool { polls++; return false }
		if finished, _ := f.Run(len(x)); finished != len(x) || polls == 0 || x[3] != 60000 || x[7] != 140000 {
			t.Errorf("%s: finished %d with %v after %d polls", name, finished, x, polls)
		}
	}
}

func TestALongBatchLeavesItsMissesToTheHelper(t *testing.T) {
	b := ir.NewBuilder()
	column := b.NewColumn(ir.Column{})
	p := b.Finish([]int{column}, []ir.Value{b.Call(halve, b.True, b.Load(column))})
	for name, backend := range backends {
		x := counting(vector.Compile(p, backend, func(*ir.Helper) bool { return true }).MaxBatch() - 1)
		run(p, backend, len(x), at(x))
		for lane, got := range x {
			if got != float64(lane)/2 {
				t.Fatalf("%s: lane %d of %d is %v", name, lane, len(x), got)
			}
		}
	}
}

// wrongCeiling is an assembler that confuses one operation with another.
type wrongCeiling struct{ vector.Assembler }

func (a wrongCeiling) Op(op ir.Op, to vector.Register, args []vector.Place) {
	if op == ir.Ceil {
		op = ir.Floor
	}
	a.Assembler.Op(op, to, args)
}

func TestTheSelfTestTellsRightFromWrong(t *testing.T) {
	for name, target := range backends {
		if target == nil {
			continue
		}
		if err := vector.SelfTest(target); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		broken := *target
		broken.NewAssembler = func() vector.Assembler { return wrongCeiling{target.NewAssembler()} }
		if err := vector.SelfTest(&broken); err == nil || !strings.Contains(err.Error(), "failed on ceil") {
			t.Errorf("%s with a wrong ceiling: %v", name, err)
		}
	}
}
