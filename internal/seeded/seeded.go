// Package seeded makes the property tests of a package that imports it repeatable,
// so that a failure needs no file to reproduce it.
// The seed is only a default: -rapid.seed on the command line still wins.
package seeded

import (
	"errors"
	"flag"

	_ "pgregory.net/rapid" // defines the flags
)

func init() {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
}
