// Package host chooses the back ends for the processor that the program runs on.
// It gives out only one that has passed a short self-test here.
package host

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/backend/amd64"
	"github.com/ncsrun/ncs/internal/backend/arm64"
	"github.com/ncsrun/ncs/internal/backend/vector"
)

// Vector returns the vector back end, or nil for the portable one. The error is
// set if the processor has vector instructions that cannot be used.
var Vector = sync.OnceValues(func() (*vector.Target, error) {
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

// Scalar returns the scalar back end, or nil and why there is none.
var Scalar = sync.OnceValues(func() (*backend.ScalarTarget, error) {
	err := errors.New("this processor has no back end")
	for _, target := range []*backend.ScalarTarget{amd64.Scalar, arm64.Scalar} {
		if target.Enter != nil {
			if err = selfTest(target); err == nil {
				return target, nil
			}
		}
	}
	return nil, fmt.Errorf("scalar machine code is not used: %w", err)
})

// SIMD names the vector instructions in use, or is "none".
func SIMD() string {
	if target, _ := Vector(); target != nil {
		return target.Name
	}
	return "none"
}

// Fallback says which machine code cannot be used here and why, or is "".
func Fallback() string {
	_, vectorErr := Vector()
	_, scalarErr := Scalar()
	if err := errors.Join(vectorErr, scalarErr); err != nil {
		return strings.ReplaceAll(err.Error(), "\n", "; ")
	}
	return ""
}
