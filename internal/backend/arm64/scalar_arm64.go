package arm64

import "github.com/ncsrun/ncs/internal/backend"

func init() { Scalar.Enter = enterScalar }

//go:noescape
func enterScalar(code uintptr, saved *backend.Saved) (result int32, frame *backend.Saved)
