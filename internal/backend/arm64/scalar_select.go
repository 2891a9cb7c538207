package arm64

import "github.com/ncsrun/ncs/internal/backend"

func (s scalar) ClearUnless(when backend.Condition, x, a, b backend.Float) {
	s.compareFloats(a, b)
	s.FloatConstant(spareFloat, 0)
	// A code is negated by its lowest bit, as a Condition is.
	s.emit(fcsel | (floatConditions[when&^1]^uint32(when&1))<<12 | fields(x, x, spareFloat))
}
