package amd64

import (
	"golang.org/x/sys/cpu"

	"github.com/ncsrun/ncs/internal/backend"
)

func init() {
	if cpu.X86.HasAVX {
		Scalar.Enter = enterScalar
	}
}

//go:noescape
func enterScalar(code uintptr, saved *backend.Saved) (result int32, frame *backend.Saved)
