package amd64

import "github.com/ncsrun/ncs/internal/backend"

var (
	vcmpsd     = vex{prefixF2, 1, 0, 0xc2}
	predicates = [...]byte{
		backend.Equal: 0, backend.Less: 1, backend.LessOrEqual: 2, backend.NotEqual: 4, backend.NotLess: 5, backend.NotLessOrEqual: 6,
	}
)

func (s scalar) ClearUnless(when backend.Condition, x, a, b backend.Float) {
	s.avx(vcmpsd, spareFloat, byte(a), direct(byte(b)))
	s.emit(predicates[when])
	s.avx(vandpd, byte(x), byte(x), direct(spareFloat))
}
