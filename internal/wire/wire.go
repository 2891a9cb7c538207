// Package wire is the binary codec of everything that is saved: a store, an
// arena, and the world in a snapshot. Errors are sticky, so a run of calls is
// checked once. A length in the input is never trusted: memory grows only as
// bytes arrive. The bytes are described in docs/snapshots.md.
package wire

import "fmt"

// Version is the format that this release writes. It reads every earlier one.
const Version = 2

// CheckVersion refuses a format that this release cannot read.
func CheckVersion(version uint64) error {
	if version == 0 || version > Version {
		return fmt.Errorf("it is in format %d, and this release reads formats 1 to %d", version, Version)
	}
	return nil
}

// Damage is an error in the data itself, as opposed to a failure to read it.
type Damage struct{ error }

func (d Damage) Unwrap() error { return d.error }
