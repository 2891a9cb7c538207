package helper

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

var special = []float64{
	0, math.Copysign(0, -1), 1, -1, 2, -2, 3, 0.5, -0.5, 1.5, 0.75, 0.1, 0.3, 5e-324, 1e-310, 0x1p-1022, 1e-200, 1e12, 1.1e12, 1e300,
	math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(), 1 << 52, 1 << 53, -(1 << 53), 689.9, -689.9, 709, -745, math.Pi, math.Pi / 2,
}

func sample(random *rand.Rand) (x float64, ordinary bool) {
	switch random.IntN(8) {
	case 0:
		return special[random.IntN(len(special))], false
	case 1:
		return math.Float64frombits(random.Uint64()), false
	case 2:
		return float64(random.IntN(41) - 20), false
	case 3:
		return math.Ldexp(random.NormFloat64(), random.IntN(80)-40), false
	case 4:
		return -20 * random.Float64(), false
	}
	return 0.01 + 20*random.Float64(), true
}

func TestInlineFormsGiveTheBitsOfGo(t *testing.T) {
	ir.Verifying = true
	helpers := map[*ir.Helper]int{Mod: 2}
	for arity, library := range []map[string]*ir.Helper{1: Unary, 2: Binary} {
		for _, h := range library {
			helpers[h] = arity
		}
	}
	for h, arity := range helpers {
		if h.Inline == nil {
			continue
		}
		b := ir.NewBuilder()
		args := []ir.Value{b.Load(b.NewColumn(ir.Column{})), b.Load(b.NewColumn(ir.Column{}))}[:arity]
		result, missed := h.Inline(b, args)
		frame := vector.Compile(b.Finish([]int{b.NewColumn(ir.Column{}), b.NewColumn(ir.Column{}), b.NewColumn(ir.Column{})},
			[]ir.Value{result, missed, b.Call(h, b.True, args...)}), nil, nil).NewFrame(nil)
		var columns [5]ir.Vector
		for i := range columns {
			frame.Columns[i] = unsafe.Pointer(&columns[i])
		}
		frame.Bind()
		random, ordinaryMisses := rand.New(rand.NewPCG(1, 2)), 0
		for range 200 {
			var ordinary [ir.Lanes]bool
			for lane := range ordinary {
				x, first := sample(random)
				y, second := sample(random)
				columns[0][lane], columns[1][lane], ordinary[lane] = ir.Word(x), ir.Word(y), first && second
			}
			frame.Run(ir.Lanes)
			for lane, want := range columns[4].Floats() {
				switch got := columns[2].Floats()[lane]; {
				case columns[3][lane] != 0 && ordinary[lane]:
					ordinaryMisses++
				case columns[3][lane] == 0 && ir.Word(got) != ir.Word(want) && !(math.IsNaN(got) && math.IsNaN(want)):
					t.Fatalf("%s(%v, %v) is %v inline, and %v in Go", h.Name, columns[0].Floats()[lane], columns[1].Floats()[lane], got, want)
				}
			}
		}
		if ordinaryMisses > 0 {
			t.Errorf("%s missed %d ordinary arguments", h.Name, ordinaryMisses)
		}
	}
}
