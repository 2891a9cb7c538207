package host

import (
	"testing"

	"github.com/ncsrun/ncs/internal/backend"
)

// swapsMin takes the other operand of Min where neither is less, as many processors' own minimum does.
type swapsMin struct{ backend.Scalar }

func (s swapsMin) FloatOp(op backend.FloatOp, to, a, b backend.Float) {
	if op == backend.Min {
		a, b = b, a
	}
	s.Scalar.FloatOp(op, to, a, b)
}

func TestSelfTestRefusesAWrongBackEnd(t *testing.T) {
	target, err := Scalar()
	if err != nil {
		t.Fatal(err)
	}
	wrong := *target
	wrong.Assemble = func(code *backend.Code) backend.Scalar { return swapsMin{target.Assemble(code)} }
	if selfTest(&wrong) == nil {
		t.Error("it passed")
	}
}
