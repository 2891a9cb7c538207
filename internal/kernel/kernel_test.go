package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

var backends = map[string]Backend{"portable": Portable, "avx2": AVX2, "serial": Serial}

func run(p *Program, backend Backend, n int, uniforms []uint64, columns ...unsafe.Pointer) (finished, reason int) {
	f := Compile(p, backend).NewFrame()
	f.Bind(uniforms)
	f.Stopped = func() bool { return true }
	copy(f.Columns, columns)
	finished, reason = f.Run(n)
	f.Commit(finished)
	return finished, reason
}

func at[T any](s []T) unsafe.Pointer { return unsafe.Pointer(&s[0]) }

func sameWord(a, b uint64) bool { return a == b || math.IsNaN(float(a)) && math.IsNaN(float(b)) }

var awkward = []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -2.5, 1e-320, 1e308, 3e38, 4e38, 1 << 53, math.Inf(1), math.Inf(-1), math.NaN(), 0.1, float(11)}

func TestEveryOperationMatchesItsDefinition(t *testing.T) {
	var x, y, mask []uint64
	for i, p := range awkward {
		for j, q := range awkward {
			x, y, mask = append(x, word(p)), append(y, word(q)), append(mask, Mask((i+j)%3 == 0))
		}
	}
	x = x[:Lanes-1] // so that some lanes are left over from the fours
	for op := Copy; op <= Select; op++ {
		inputs := [][]uint64{x, y, y}
		arity := 2
		if op <= Narrow {
			arity = 1
		} else if op == Select {
			inputs, arity = [][]uint64{mask, x, y}, 3
		}
		b := NewBuilder()
		var args []Value
		for range 3 {
			args = append(args, b.Load(b.NewColumn(Column{})))
		}
		p := b.Finish([]int{b.NewColumn(Column{})}, []Value{b.Op(op, args[:arity]...)})
		for name, backend := range backends {
			out := make([]uint64, len(x))
			run(p, backend, len(x), nil, at(inputs[0]), at(inputs[1]), at(inputs[2]), at(out))
			for i, got := range out {
				want := evaluate(op, inputs[0][i], inputs[1][i], inputs[2][i])
				if got != want && (op > Div || !sameWord(got, want)) {
					t.Fatalf("%s %s(%v, %v) = %#x, want %#x", name, ops[op].name, float(x[i]), float(y[i]), got, want)
				}
			}
		}
	}
}

func TestNarrowColumnsStopAtTheBatchEdge(t *testing.T) {
	b := NewBuilder()
	var columns []int
	var values []Value
	for _, element := range []Element{Float32, Int32, Uint8} {
		columns = append(columns, b.NewColumn(Column{Element: element}))
		values = append(values, b.Op(Add, b.Load(columns[len(columns)-1]), b.Number(200)))
	}
	p := b.Finish(columns, values)
	for name, backend := range backends {
		f, i, u := slices.Repeat([]float32{0.5}, 8), slices.Repeat([]int32{-300}, 8), slices.Repeat([]uint8{55}, 8)
		run(p, backend, 7, nil, at(f), at(i), at(u))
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
	b := NewBuilder()
	column := b.NewColumn(Column{Name: "x"})
	b.Trap(b.Op(Less, b.Number(8), b.Load(column)), 3)
	b.Trap(b.Op(Equal, b.Uniform(b.NewUniform("at")), b.Load(column)), 7)
	p := b.Finish([]int{column}, []Value{b.Number(-1)})
	for name, backend := range backends {
		for lane := range 11 {
			x := counting(11)
			finished, reason := run(p, backend, len(x), []uint64{word(float64(lane))}, at(x))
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
func fibonacci() *Program {
	b := NewBuilder()
	column := b.NewColumn(Column{})
	running, left, x, y := b.Phi(b.True), b.Phi(b.Load(column)), b.Phi(b.Number(0)), b.Phi(b.Number(1))
	b.Loop()
	going := b.Op(And, running, b.Op(Less, b.False, left))
	b.Repeat(running, 5, []Value{running, left, y, x},
		[]Value{going, b.Op(Sub, left, b.Number(1)), b.Op(Select, going, b.Op(Add, x, y), y), b.Op(Select, going, y, x)})
	return b.Finish([]int{column}, []Value{x})
}

func TestLanesLeaveALoopOneByOne(t *testing.T) {
	for name, backend := range backends {
		x := counting(10)
		x[9] = math.Inf(1)
		finished, reason := run(fibonacci(), backend, len(x), nil, at(x))
		if want := []float64{0, 1, 1, 2, 3, 5, 8, 13, 21, math.Inf(1)}; finished != 9 || reason != 5 || !slices.Equal(x, want) {
			t.Errorf("%s: finished %d for reason %d with %v", name, finished, reason, x)
		}
	}
}

func TestCallsSeeOnlyTheirLanes(t *testing.T) {
	var seen []float64
	record := &Function{Run: func(c *Call) {
		for _, lane := range c.Lanes {
			seen = append(seen, float(c.Args[0][lane]))
		}
	}}
	b := NewBuilder()
	x := b.Load(b.NewColumn(Column{}))
	for _, bound := range []float64{6, 100} {
		mask := b.Op(Less, b.Number(bound), x)
		b.If(mask)
		b.Call(record, mask, x)
		b.End()
	}
	p := b.Finish(nil, nil)
	for name, backend := range backends {
		seen = nil
		run(p, backend, 10, nil, at(counting(10)))
		if !slices.Equal(seen, []float64{7, 8, 9}) {
			t.Errorf("%s called with %v", name, seen)
		}
	}
}

func TestMoreLiveValuesThanRegisters(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		b := NewBuilder()
		columns := []int{b.NewColumn(Column{}), b.NewColumn(Column{})}
		values := []Value{b.Load(columns[0]), b.Load(columns[1]), b.Number(0.75)}
		pick := func() Value { return values[random.IntN(len(values))] }
		for range 80 {
			next := b.Op([]Op{Add, Sub, Min, Max}[random.IntN(4)], pick(), pick())
			values = append(values, b.Op(Select, b.Op(Less, pick(), pick()), next, pick()))
		}
		sum := b.Number(1)
		for _, v := range values {
			sum = b.Op(Add, sum, v)
		}
		p := b.Finish(columns, []Value{sum, values[0]})
		results := map[Backend][]float64{}
		for _, backend := range backends {
			data := counting(42)
			run(p, backend, 21, nil, at(data), at(data[21:]))
			results[backend] = data
		}
		if !slices.Equal(results[AVX2], results[Serial]) || !slices.Equal(results[Portable], results[Serial]) || results[Serial][41] != 20 {
			t.Fatalf("seed %d: backends disagree: %v", seed, results)
		}
	}
}
