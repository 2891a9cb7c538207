package backend_test

import (
	"regexp"
	"testing"

	. "github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/backend/arm64"
	"github.com/ncsrun/ncs/internal/backend/backendtest"
	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// macOS and Windows own x18, though Linux would not notice its use. Go's signal
// handlers find the goroutine in x28, and a traceback needs x29, x30 and sp.
func TestArm64LeavesReservedRegistersAlone(t *testing.T) {
	var code Code
	scalar := arm64.Scalar.Assemble(&code)
	for _, c := range encodings {
		c.emit(scalar)
	}
	for r := range arm64.Scalar.Registers {
		scalar.Store(Bits64, address(r, r, 1, 1<<20+1), r)
	}
	loop, columns := arm64.Vector.NewAssembler(), make([]int, 40)
	for i := range columns {
		columns[i] = i
	}
	loop.Entry(columns, 1, vector.MaxGroups)
	for _, column := range columns {
		loop.Load(0, vector.Place{Where: vector.InColumn, Index: column, Group: column % vector.MaxGroups}, ir.Int32)
	}
	loop.Fetch(0, 1, ir.Float64)
	loop.Next(0)
	reserved := regexp.MustCompile(`\b([xw](18|2[6-9]|30)|sp)\b`)
	for _, instruction := range backendtest.Disassemble(t, "arm64", append(code.Bytes, loop.Code()...)) {
		if reserved.MatchString(instruction) {
			t.Error(instruction)
		}
	}
}
