package jit

import "github.com/ncsrun/ncs/internal/backend/amd64"

var hostTarget = amd64.Scalar
