//go:build !unix && !windows

package execmem

import "errors"

func allocate(int) ([]byte, error) { return nil, errors.ErrUnsupported }
func release([]byte)               {}
func protect([]byte, bool) error   { return errors.ErrUnsupported }
