//go:build !amd64

package jit

import "github.com/ncsrun/ncs/internal/backend"

func hostTarget() *backend.ScalarTarget { return nil }
