package exec

import (
	"fmt"
	"sync"

	"github.com/ncsrun/ncs/internal/backend/amd64"
	"github.com/ncsrun/ncs/internal/backend/arm64"
	"github.com/ncsrun/ncs/internal/backend/vector"
)

// hostTarget returns this processor's back end, or nil and why it cannot be used.
var hostTarget = sync.OnceValues(func() (*vector.Target, error) {
	for _, target := range []*vector.Target{amd64.Vector, arm64.Vector} {
		if target.Enter != nil {
			if err := vector.SelfTest(target); err != nil {
				return nil, fmt.Errorf("%s is not used: %w", target.Name, err)
			}
			return target, nil
		}
	}
	return nil, nil
})

// SIMD names the vector instructions that kernels use here, or "none". If the
// processor has some that cannot be used, the error says why.
func SIMD() (string, error) {
	target, err := hostTarget()
	if target == nil {
		return "none", err
	}
	return target.Name, nil
}
