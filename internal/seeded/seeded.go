// Package seeded makes the property tests of a package that imports it repeatable.
// The seed is only a default: -rapid.seed on the command line still wins.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
