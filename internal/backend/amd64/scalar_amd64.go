package amd64

import (
	"golang.org/x/sys/cpu"

	"github.com/ncsrun/ncs/internal/backend"
)

// Scalar returns the scalar back end, or nil if this processor lacks AVX.
func Scalar() *backend.ScalarTarget {
	if !cpu.X86.HasAVX {
		return nil
	}
	return &backend.ScalarTarget{
		Registers: backend.Register(len(scalarRegisters)), Floats: spareFloat, Assemble: AssembleScalar, Enter: enterScalar,
	}
}

//go:noescape
func enterScalar(code uintptr, saved *backend.Saved) (result int32, frame *backend.Saved)
