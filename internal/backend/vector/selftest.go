package vector

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// awkward has numbers on which processors tend to differ.
var awkward = [...]float64{0, math.Copysign(0, -1), 1, -2.5, 0.5, 1e-320, 3.5e38, math.Inf(-1), math.NaN(), 0.1, 255, 1 << 53}

// SelfTest runs every instruction of a target, and fails if the system grants no
// executable memory or any result differs from the portable back end's.
func SelfTest(target *Target) error {
	const lanes = len(awkward) * len(awkward)
	program := selfTestProgram()
	var results [2][]uint64
	for i, target := range []*Target{nil, target} {
		plan := Compile(program, target, nil)
		if plan.target != target {
			return errors.New("the system refuses executable memory")
		}
		cells := make([]uint64, lanes*len(program.Columns))
		frame := plan.NewFrame(nil)
		frame.Stopped = func() bool { return false }
		for column := range program.Columns {
			frame.Columns[column] = unsafe.Pointer(&cells[column*lanes])
		}
		for lane := range lanes {
			cells[lane], cells[lanes+lane] = ir.Word(awkward[lane%len(awkward)]), ir.Word(awkward[lane/len(awkward)])
		}
		frame.Bind()
		frame.Run(lanes - 4) // so that both versions of the loop run
		results[i] = cells
	}
	for i, want := range results[0] {
		if results[1][i] != want {
			return fmt.Errorf("its self-test failed on %s", program.Columns[i/lanes].Name)
		}
	}
	return nil
}

// selfTestProgram takes two columns of numbers, and has one more for each result.
func selfTestProgram() *ir.Program {
	b := ir.NewBuilder()
	x, y := b.Load(b.NewColumn(ir.Column{Name: "x"})), b.Load(b.NewColumn(ir.Column{Name: "y"}))
	var columns []int
	var values []ir.Value
	store := func(name string, element ir.Element, v ir.Value) {
		columns, values = append(columns, b.NewColumn(ir.Column{Name: name, Element: element})), append(values, v)
	}
	// The bits of a NaN that arithmetic makes may differ.
	number := func(v ir.Value) ir.Value { return b.Op(ir.Select, b.Op(ir.Equal, v, v), v, b.Number(-7)) }
	for op := ir.Sqrt; op <= ir.Select; op++ {
		switch args := []ir.Value{x, y, b.Number(0.1)}[:op.Arity()]; op {
		case ir.ShiftLeft, ir.ShiftRight:
			store(op.String(), ir.Float64, b.Op(op, x, b.Bits(11)))
		case ir.Select:
			store(op.String(), ir.Float64, b.Op(op, b.Op(ir.Less, x, y), x, y))
		default:
			if v := b.Op(op, args...); op <= ir.Div || op == ir.MulAdd {
				store(op.String(), ir.Float64, number(v))
			} else {
				store(op.String(), ir.Float64, v)
			}
		}
	}
	small := b.Op(ir.Min, b.Op(ir.Max, b.Op(ir.Floor, x), b.False), b.Number(200))
	for element := ir.Float64; element <= ir.Uint8; element++ {
		cell, _ := b.Gather(ir.Array{Element: element, Address: b.Bits(ir.Address(awkward[:])), Length: b.Bits(uint64(len(awkward)))}, b.ToInt(small))
		store("fetch "+element.String(), ir.Float64, number(cell))
		store("load "+element.String(), ir.Float64, number(b.Load(b.NewColumn(ir.Column{Element: element}))))
		store("store "+element.String(), element, small)
	}
	running, round, left := b.Phi(b.True), b.Phi(b.False), b.Phi(b.Op(ir.Min, small, b.Number(3)))
	b.Loop()
	shared := b.Fetch(ir.Float64, b.Bits(ir.Address(awkward[:])), round)
	next := b.Op(ir.Select, running, b.Op(ir.Sub, left, b.Op(ir.Add, shared, b.Number(1.25))), left)
	b.Repeat(running, 0, []ir.Value{running, round, left}, []ir.Value{b.Op(ir.Less, b.False, next), b.Op(ir.Xor, round, b.Bits(2)), next})
	store("a loop", ir.Float64, left)
	return b.Finish(columns, values)
}
