//go:build !amd64

package arena

import "github.com/ncsrun/ncs/ecs"

// closeHolesVector leaves all the work to closeHolesPortable.
func closeHolesVector(_ []ecs.Entity, _ []uint64, word, kept int) (nextWord, nowKept int) {
	return word, kept
}
