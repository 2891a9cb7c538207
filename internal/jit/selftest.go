package jit

import (
	"fmt"
	"math"
	"runtime"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/backend/execmem"
)

// selfTest runs a little code, then replaces it and runs that, as a unit that
// grows does. It returns what went wrong, or "".
func selfTest(target *backend.ScalarTarget) string {
	const x, n = backend.FirstFloat, backend.FirstRegister
	memory, err := execmem.New(1 << 12)
	defer runtime.KeepAlive(memory)
	for _, divisor := range []float64{3, 7} {
		var code backend.Code
		asm := target.Assemble(&code)
		asm.Convert(x, n)
		asm.FloatConstant(backend.FloatScratch0, divisor)
		asm.FloatOp(backend.FloatDivide, x, x, backend.FloatScratch0)
		asm.Truncate(n, x)
		wrong := asm.BranchConstant(backend.NotEqual, n, int64(100/divisor))
		asm.Return(1)
		asm.Link(wrong, code.Here())
		asm.Return(0)
		if err == nil {
			err = memory.Write(execmem.Piece{Code: code.Bytes})
		}
		if err != nil {
			return fmt.Sprintf("the system refuses executable memory (%v)", err)
		}
		var saved backend.Saved
		saved.Integers[n] = 100
		if result, _ := target.Enter(memory.Address(), &saved); result != 1 || math.Float64frombits(saved.Floats[x]) != 100/divisor {
			return "generated code failed its self-test"
		}
	}
	return ""
}
