package host

import (
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/backend/execmem"
)

// selfTest compares each floating-point operation with Go's. Each replaces the
// code of the one before, so a stale instruction cache shows too.
func selfTest(target *backend.ScalarTarget) error {
	const x, y, result = backend.FirstFloat, backend.FirstFloat + 1, backend.FirstFloat + 2
	numbers := []float64{0, math.Copysign(0, -1), 3, -2.5, 1e-320, math.Inf(1), math.NaN()}
	memory, err := execmem.New(1 << 12)
	defer runtime.KeepAlive(memory)
	for op := backend.FloatAdd; op <= backend.Abs; op++ {
		var code backend.Code
		asm := target.Assemble(&code)
		asm.FloatOp(op, result, x, y)
		less := asm.BranchFloat(backend.Less, x, y)
		asm.Return(0)
		asm.Link(less, code.Here())
		asm.Return(1)
		if err == nil {
			err = memory.Write(execmem.Piece{Code: code.Bytes})
		}
		if err != nil {
			return fmt.Errorf("the system refuses executable memory (%w)", err)
		}
		for _, a := range numbers {
			for _, b := range numbers {
				var saved backend.Saved
				saved.Floats[x], saved.Floats[y] = math.Float64bits(a), math.Float64bits(b)
				isLess, _ := target.Enter(memory.Address(), &saved)
				got, want := math.Float64frombits(saved.Floats[result]), op.Apply(a, b)
				if (isLess == 1) != (a < b) || math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
					return errors.New("its self-test failed")
				}
			}
		}
	}
	return nil
}
